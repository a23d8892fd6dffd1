/* Sixteen bytes at once. The compiler makes these the machine's vectors, whichever it has. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef guint8 Block __attribute__((vector_size(16)));
/* What comparing a Block gives: all ones in each byte where the comparison holds. */
typedef signed char BlockTest __attribute__((vector_size(16)));

static inline Block block_load(const char *bytes)
{
    Block block;
    memcpy(&block, bytes, sizeof block);
    return block;
}

static inline bool block_any(BlockTest test)
{
    guint64 halves[2];
    memcpy(halves, &test, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}
