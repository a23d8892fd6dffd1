/* Line numbers move when the target does. So a hunk's place is told by the fewest lines around it
 * that occur only once in the file: with less, an approved line could be moved unnoticed. */
#include "checks/change/own_diff.h"

#include "gate/base/digest.h"
#include "gate/git/hunks.h"

/* Past these a file counts by its two ids, so that it survives only if the target left it alone. */
#define FILE_SIZE_LIMIT (4 * MIB)
#define SEARCH_LIMIT (256 * MIB)

typedef struct {
    const Blob *blob;
    GArray *starts; /* of each line, and then the end */
} Lines;

static void lines_clear(Lines *lines)
{
    g_array_unref(lines->starts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_clear)

static Lines lines_of(const Blob *blob)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (Line line = {0}; text_next_line(blob, &line);) {
        size_t start = line.start - blob->bytes;
        g_array_append_val(starts, start);
    }
    g_array_append_val(starts, blob->size);
    return (Lines){blob, starts};
}

/* From line `first` up to `end`, counted from 1 and cut to the file. */
static Blob span_of(const Lines *lines, gint64 first, gint64 end)
{
    size_t from = g_array_index(lines->starts, size_t, CLAMP(first, 1, lines->starts->len) - 1);
    size_t to = g_array_index(lines->starts, size_t, CLAMP(end, 1, lines->starts->len) - 1);
    return (Blob){NULL, lines->blob->bytes + from, to - from};
}

static void add_span(GChecksum *sum, Blob span)
{
    guint64 size = GUINT64_TO_BE(span.size);
    g_checksum_update(sum, (const guchar *)&size, sizeof size);
    g_checksum_update(sum, (const guchar *)span.bytes, (gssize)span.size);
}

static void add_text(GChecksum *sum, const char *text)
{
    add_span(sum, blob_of_string(NULL, text ?: ""));
}

static bool occurs_once(const Blob *file, Blob span)
{
    const char *next = span.bytes + 1;
    return memmem(file->bytes, file->size, span.bytes, span.size) == span.bytes &&
           memmem(next, file->bytes + file->size - next, span.bytes, span.size) == NULL;
}

/* The lines above and below a hunk that tell its place. An end of the file does so by itself. */
static bool add_place(GChecksum *sum, const Lines *before, const Hunk *hunk, size_t *budget)
{
    gint64 first = hunk->old_start;
    gint64 end = first + hunk->old_count;
    bool is_at_an_end = first == 1 || end >= before->starts->len;
    gint64 reach = 1;
    for (; !is_at_an_end; reach *= 2) {
        if (*budget < before->blob->size)
            return false;
        *budget -= before->blob->size;
        if (occurs_once(before->blob, span_of(before, first - reach, end + reach)))
            break;
    }
    add_span(sum, span_of(before, first - reach, first));
    add_span(sum, span_of(before, end, end + reach));
    return true;
}

/* NULL if the file is not compared by its lines. */
static char *digest_edits(View *view, const ChangedFile *file)
{
    if (!tree_file_is_regular(&file->before) || !tree_file_is_regular(&file->after))
        return NULL;
    g_autoptr(Blob) old = view_load(view, &file->before, FILE_SIZE_LIMIT, NULL);
    g_autoptr(Blob) new = view_load(view, &file->after, FILE_SIZE_LIMIT, NULL);
    g_autoptr(Hunks) hunks = old != NULL && new != NULL ? hunks_between(old, new, NULL) : NULL;
    if (hunks == NULL)
        return NULL;
    g_auto(Lines) before = lines_of(old);
    g_auto(Lines) after = lines_of(new);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    size_t budget = SEARCH_LIMIT;
    for (guint i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        if (!add_place(sum, &before, hunk, &budget))
            return NULL;
        add_span(sum, span_of(&before, hunk->old_start, hunk->old_start + hunk->old_count));
        add_span(sum, span_of(&after, hunk->new_start, hunk->new_start + hunk->new_count));
    }
    return g_strdup(g_checksum_get_string(sum));
}

static bool run(const CheckInput *input, CheckOutput *output, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    FOR_EACH(const ChangedFile, file, input->change->files) {
        g_autofree char *edits = digest_edits(input->view, file);
        g_autofree char *modes = g_strdup_printf("%o %o", file->before.mode, file->after.mode);
        add_text(sum, file->before.path);
        add_text(sum, file->after.path);
        add_text(sum, modes);
        add_text(sum, edits ?: file->before.id.hex);
        add_text(sum, edits ?: file->after.id.hex);
    }
    g_autofree char *digest = g_strndup(g_checksum_get_string(sum), DIGEST_STRONG);
    json_put_text(output->facts, "digest", digest);
    return true;
}

const Check check_own_diff = {"own-diff", run};
