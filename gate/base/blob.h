#pragma once

#include <glib.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

/* Untrusted bytes with their length, and the name that messages give them. */
typedef struct {
    const char *path;
    const char *bytes;
    size_t size;
} Blob;

/* A blob over bytes that `release(owner)` frees. The bytes are followed by a NUL. */
Blob *blob_new(const char *path, const char *bytes, size_t size, GDestroyNotify release,
               void *owner);
/* Takes `bytes`, which came from g_malloc and are followed by a NUL. */
Blob *blob_new_take(const char *path, char *bytes, size_t size);
void blob_free(Blob *blob);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blob, blob_free)

/* A borrowed blob over a C string. */
static inline Blob blob_of_string(const char *path, const char *text)
{
    return (Blob){path, text, strlen(text)};
}
