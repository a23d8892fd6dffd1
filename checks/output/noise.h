/* What a line of a runner's or a build's output is. */
#pragma once

#include <stdbool.h>

typedef enum {
    LINE_TEXT,
    LINE_NOISE,   /* a passing row, progress, advice */
    LINE_FRAME,   /* of a stack, which ends the message above it */
    LINE_FOOTER,  /* a count, or a build tool's word that something below it failed */
    LINE_WARNING, /* or a compiler's note; the source that it quotes goes with it */
} LineKind;

LineKind line_kind_of(const char *line);
