#include "gate/base/text.h"

/* Longer words are compared by their start, which bounds the table below. */
enum { WORD_LIMIT = 96 };

static bool starts_with(const Blob *blob, const char *mark)
{
    return blob->size >= strlen(mark) && memcmp(blob->bytes, mark, strlen(mark)) == 0;
}

bool text_is_utf16(const Blob *blob)
{
    return starts_with(blob, "\xFF\xFE") || starts_with(blob, "\xFE\xFF");
}

Blob text_skip_utf8_mark(const Blob *blob)
{
    size_t mark = starts_with(blob, "\xEF\xBB\xBF") ? 3 : 0;
    return (Blob){blob->path, blob->bytes + mark, blob->size - mark};
}

Blob *text_decode_take(Blob *loaded, GError **error)
{
    if (loaded == NULL ||
        (!text_is_utf16(loaded) && text_skip_utf8_mark(loaded).size == loaded->size))
        return loaded;
    g_autoptr(Blob) marked = loaded;
    return text_decode(marked, error);
}

Blob *text_decode(const Blob *blob, GError **error)
{
    if (!text_is_utf16(blob)) {
        Blob text = text_skip_utf8_mark(blob);
        GString *copy = g_string_new_len(text.bytes, (gssize)text.size);
        return blob_new_take(blob->path, g_string_free(copy, FALSE), text.size);
    }
    /* g_convert would load a gconv module, which a confined worker may not. */
    size_t units = blob->size / 2 - 1;
    g_autofree gunichar2 *wide = g_new0(gunichar2, units + 1);
    memcpy(wide, blob->bytes + 2, units * 2);
    bool big_endian = blob->bytes[0] == '\xFE';
    for (size_t i = 0; i < units; i++) {
        wide[i] = big_endian ? GUINT16_FROM_BE(wide[i]) : GUINT16_FROM_LE(wide[i]);
        /* The conversion stops at a NUL, which would hide the rest of the file. */
        if (wide[i] == 0)
            wide[i] = 0xFFFD;
    }
    glong size = 0;
    char *text = g_utf16_to_utf8(wide, (glong)units, NULL, &size, NULL);
    if (text == NULL)
        return fail_null(error, GATE_ERROR_INPUT,
                         "%s: marked as UTF-16 but not valid; save it as UTF-8", blob->path);
    return blob_new_take(blob->path, text, (size_t)size);
}

unsigned text_count_newlines(const char *bytes, size_t size)
{
    unsigned count = 0;
    for (const char *end = bytes + size; (bytes = memchr(bytes, '\n', end - bytes)) != NULL;
         bytes++)
        count++;
    return count;
}

bool text_next_line(const Blob *blob, Line *line)
{
    if (line->next >= blob->size)
        return false;
    line->start = blob->bytes + line->next;
    const char *end = memchr(line->start, '\n', blob->size - line->next);
    line->length = end != NULL ? (size_t)(end - line->start) : blob->size - line->next;
    line->next += line->length + 1;
    line->number++;
    if (line->length > 0 && line->start[line->length - 1] == '\r')
        line->length--;
    return true;
}

unsigned text_distance(const char *left, const char *right)
{
    size_t rows = strnlen(left, WORD_LIMIT);
    size_t columns = strnlen(right, WORD_LIMIT);
    guint8 cost[WORD_LIMIT + 1][WORD_LIMIT + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + (left[i - 1] != right[j - 1]));
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *text_nearest(const char *word, Strings candidates)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    const char *nearest = NULL;
    unsigned least = G_MAXUINT;
    FOR_EACH_STRING(candidate, candidates) {
        unsigned distance = text_distance(lower, candidate);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

char *text_clip(const char *text, size_t limit)
{
    static const char ellipsis[] = "…";
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, limit + 4));
    if (strlen(valid) <= limit)
        return g_steal_pointer(&valid);
    size_t end = limit > strlen(ellipsis) ? limit - strlen(ellipsis) : 0;
    while (end > 0 && (valid[end] & 0xC0) == 0x80)
        end--;
    return g_strdup_printf("%.*s%s", (int)end, valid, ellipsis);
}

void text_set(char **slot, const char *text)
{
    char *copy = g_strdup(text);
    g_free(*slot);
    *slot = copy;
}

void text_setf(char **slot, const char *format, ...)
{
    char *text = FORMATTED(format);
    g_free(*slot);
    *slot = text;
}

char *text_shell_word(const char *text)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./:=@%+,";
    return !text_empty(text) && text[strspn(text, plain)] == '\0' ? g_strdup(text)
                                                                  : g_shell_quote(text);
}
