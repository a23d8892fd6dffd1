#include "checks/change/edit.h"

#include "checks/project/media.h"

enum {
    BINARY_PROBE_SIZE = 8000, /* as far as Git looks for a NUL */
    EXCERPT_LINES = 4,        /* of each side */
    EXCERPT_LINE_LIMIT = 200,
};

static Blob *load_version(View *view, const TreeFile *file, GError **error)
{
    g_autoptr(Blob) blob = media_load(view, file, EDIT_SIZE_LIMIT, error);
    Blob *decoded = blob != NULL && text_is_utf16(blob) ? text_decode(blob, NULL) : NULL;
    return decoded != NULL ? decoded : g_steal_pointer(&blob);
}

Edit *edit_load(View *view, const ChangedFile *file, GError **error)
{
    g_autoptr(Edit) edit = g_new0(Edit, 1);
    edit->file = file;
    if ((edit->after = load_version(view, &file->after, error)) == NULL ||
        (edit->before = load_version(view, &file->before, error)) == NULL)
        return NULL;
    bool is_text = !memchr(edit->after->bytes, '\0', MIN(edit->after->size, BINARY_PROBE_SIZE));
    if (is_text && (edit->hunks = hunks_between(edit->before, edit->after, error)) == NULL)
        return NULL;
    return g_steal_pointer(&edit);
}

void edit_free(Edit *edit)
{
    g_clear_pointer(&edit->before, blob_free);
    g_clear_pointer(&edit->after, blob_free);
    g_clear_pointer(&edit->hunks, g_array_unref);
    g_free(edit);
}

bool edit_is_in_place(const ChangedFile *file)
{
    return file->before.mode != FILE_ABSENT && file->after.mode != FILE_ABSENT &&
           text_equal(file->before.path, file->after.path);
}

char *edit_describe(const ChangedFile *file)
{
    if (file->before.mode == FILE_ABSENT)
        return g_strdup("is added");
    if (file->after.mode == FILE_ABSENT)
        return g_strdup("is deleted");
    if (!edit_is_in_place(file))
        return g_strdup_printf("is renamed from `%s`", file->before.path);
    return g_strdup("is edited");
}

/* A long line is left out whole: half of a secret would get past the scrubber. */
static void quote_lines(GPtrArray *excerpt, char sign, const Blob *blob, unsigned first,
                        unsigned count)
{
    for (Line line = {0}; text_next_line(blob, &line) && line.number < first + count;) {
        if (line.number < first)
            continue;
        if (line.number == first + EXCERPT_LINES || line.length > EXCERPT_LINE_LIMIT) {
            g_ptr_array_add(excerpt, g_strdup_printf("%c …", sign));
            return;
        }
        g_ptr_array_add(excerpt, g_strdup_printf("%c %.*s", sign, (int)line.length, line.start));
    }
}

static const Hunk *hunk_from(const Hunks *hunks, unsigned line)
{
    const Hunk *hunk = NULL;
    for (guint i = 0; hunks != NULL && i < hunks->len; i++) {
        hunk = &g_array_index(hunks, Hunk, i);
        if (hunk->new_start + MAX(hunk->new_count, 1) > line)
            break;
    }
    return hunk;
}

void edit_show(const Edit *edit, unsigned line, Finding *finding)
{
    const Hunk *hunk = edit_is_in_place(edit->file) ? hunk_from(edit->hunks, line) : NULL;
    finding_place(finding, edit->file->path, hunk != NULL ? hunk->new_start : 0);
    if (hunk == NULL)
        return;
    g_autoptr(GPtrArray) excerpt = g_ptr_array_new_with_free_func(g_free);
    quote_lines(excerpt, '-', edit->before, hunk->old_start, hunk->old_count);
    quote_lines(excerpt, '+', edit->after, hunk->new_start, hunk->new_count);
    finding->excerpt = list_join(excerpt, "\n");
    finding->excerpt_is_diff = true;
}
