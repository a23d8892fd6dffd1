/* Ways in which text hides inside other text. */
#pragma once

#include "gate/base/blob.h"

#include <stdbool.h>

/* The bytes that encode one byte. */
typedef struct {
    guint32 start, end;
} EncodedSpan;

typedef struct {
    GString *text;
    GArray *origins; /* if not NULL, it gets an EncodedSpan for each byte of `text` */
} Decoded;

typedef struct {
    const char *name; /* for messages; NULL if it is not worth a mention */
    /* The offset of the first stretch at or after `from` that is worth decoding, or the size. */
    size_t (*next)(const Blob *text, size_t from);
    /* Decodes the stretch at `start` and returns its end, which is past `start`. */
    size_t (*decode)(const Blob *text, size_t start, Decoded *decoded);
} Encoding;

/* Both alphabets, on one line or wrapped, where the content is text. */
extern const Encoding encoding_base64;
/* Backslash escapes, percent escapes and the colours of a terminal. */
extern const Encoding encoding_escapes;

static inline void decoded_append(Decoded *decoded, char byte, EncodedSpan origin)
{
    g_string_append_c(decoded->text, byte);
    if (decoded->origins != NULL)
        g_array_append_val(decoded->origins, origin);
}
