#pragma once

#include "gate/base/blob.h"
#include "gate/base/error.h"
#include "gate/base/list.h"

/* The blob as its byte order mark declares it (UTF-8 or UTF-16), in UTF-8 and without the mark.
 * Without a mark the bytes are copied as they are. The caller frees it. */
Blob *text_decode(const Blob *blob, GError **error);
/* The same for what was just loaded: `text_decode_take(view_load(...), error)`. It takes the blob,
 * which may be NULL, and copies nothing unless there is a mark. */
Blob *text_decode_take(Blob *loaded, GError **error);
/* The blob's own bytes after a UTF-8 byte order mark, if it has one. */
Blob text_skip_utf8_mark(const Blob *blob);
bool text_is_utf16(const Blob *blob);

/* Walks the lines of a blob: `for (Line line = {0}; text_next_line(blob, &line);)`. */
typedef struct {
    const char *start; /* not NUL-terminated */
    size_t length;     /* without LF or CRLF */
    unsigned number;   /* from 1 */
    size_t next;
} Line;
bool text_next_line(const Blob *blob, Line *line);
unsigned text_count_newlines(const char *bytes, size_t size);

/* Insertions, deletions, substitutions and swaps of neighbours between two short words. */
unsigned text_distance(const char *left, const char *right);
/* The candidate nearest to `word`, whatever its case; NULL if there are no candidates. */
const char *text_nearest(const char *word, Strings candidates);

/* Valid UTF-8 of at most `limit` bytes, ending in "…" if it was cut. The caller frees it. */
char *text_clip(const char *text, size_t limit);

/* `text` as one word of a shell command, quoted only if it must be. The caller frees it. */
char *text_shell_word(const char *text);

/* Replaces an owned string. */
void text_set(char **slot, const char *text);
void text_setf(char **slot, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool text_equal(const char *left, const char *right)
{
    return g_strcmp0(left, right) == 0;
}

static inline bool text_empty(const char *text)
{
    return text == NULL || text[0] == '\0';
}

/* For "%zu file%s". */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
