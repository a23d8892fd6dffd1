#include "checks/tests/plan/only_edit.h"

#include "checks/project/path_kind.h"
#include "checks/project/tree.h"
#include "checks/syntax/cache.h"
#include "gate/git/hunks.h"

enum { NAME_LIMIT = 100, HUNKS_LIMIT = 100 };

typedef struct {
    Hunks *hunks; /* NULL unless the file is text that was edited where it is */
    Outline *before, *after;
    GStrv old_lines, new_lines;
} FileEdit;

static void file_edit_clear(FileEdit *edit)
{
    g_clear_pointer(&edit->hunks, g_array_unref);
    g_clear_pointer(&edit->before, outline_unref);
    g_clear_pointer(&edit->after, outline_unref);
    g_strfreev(edit->old_lines);
    g_strfreev(edit->new_lines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FileEdit, file_edit_clear)

static FileEdit read_edit(View *view, const ChangedFile *file)
{
    if (file->before.mode != file->after.mode || !text_equal(file->before.path, file->after.path))
        return (FileEdit){0};
    g_autofree char *before = project_text(view, &file->before);
    g_autofree char *after = project_text(view, &file->after);
    if (before == NULL || after == NULL)
        return (FileEdit){0};
    const Blob old = blob_of_string(file->path, before);
    const Blob new = blob_of_string(file->path, after);
    g_autoptr(Hunks) hunks = hunks_between(&old, &new, NULL);
    if (hunks == NULL || hunks->len == 0 || hunks->len > HUNKS_LIMIT)
        return (FileEdit){0};
    return (FileEdit){g_steal_pointer(&hunks), outline_cached(file->path, before),
                      outline_cached(file->path, after), g_strsplit(before, "\n", -1),
                      g_strsplit(after, "\n", -1)};
}

/* Adds to `touched` the outermost of `items` that hold edited lines of one side. False if an edited
 * line that is not blank lies in none. */
static bool find_touched(const FileEdit *edit, bool is_old, const GPtrArray *items,
                         GPtrArray *touched)
{
    GStrv lines = is_old ? edit->old_lines : edit->new_lines;
    unsigned count = g_strv_length(lines);
    bool is_inside = true;
    size_t next = 0;
    for (unsigned line = 1; line <= count; line++) {
        const char *text = lines[line - 1];
        if (hunks_find(edit->hunks, line, is_old) == 0 || text[strspn(text, " \t\r")] == '\0')
            continue;
        const Item *item = list_at(items, next);
        while (item != NULL && item->last_line < line)
            item = list_at(items, ++next);
        if (item == NULL || item->first_line > line)
            is_inside = false;
        else if (touched->len == 0 || touched->pdata[touched->len - 1] != item)
            g_ptr_array_add(touched, (Item *)item);
    }
    return is_inside;
}

/* A helper or a fixture that is edited could break other tests. */
static bool changes_only_tests(View *view, const ChangedFile *file)
{
    if (!path_holds_tests(file->path))
        return false;
    if (file->before.mode == FILE_ABSENT)
        return true;
    g_auto(FileEdit) edit = read_edit(view, file);
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    return edit.hunks != NULL && find_touched(&edit, true, edit.before->tests, tests) &&
           find_touched(&edit, false, edit.after->tests, tests);
}

/* A function's name, or a path and lines. */
static char *describe_place(const char *path, const FileEdit *edit)
{
    const Hunk *hunk = &g_array_index(edit->hunks, Hunk, 0);
    bool is_one_hunk = edit->hunks->len == 1;
    if (is_one_hunk && MAX(hunk->old_count, hunk->new_count) == 1)
        return g_strdup_printf("%s:%u", path, hunk->new_start);
    g_autoptr(GPtrArray) old = g_ptr_array_new();
    g_autoptr(GPtrArray) new = g_ptr_array_new();
    bool is_inside = find_touched(edit, true, edit->before->functions, old);
    is_inside &= find_touched(edit, false, edit->after->functions, new);
    const Item *was = list_at(old, 0) ?: list_at(new, 0);
    const Item *now = list_at(new, 0) ?: was;
    if (is_inside && now != NULL && old->len <= 1 && new->len <= 1 &&
        text_equal(was->qualified, now->qualified) && strlen(now->qualified) <= NAME_LIMIT)
        return g_strdup(now->qualified);
    if (!is_one_hunk || old->len > 1)
        return NULL;
    return hunk->new_count > 1 ? g_strdup_printf("%s:%u-%u", path, hunk->new_start,
                                                 hunk->new_start + hunk->new_count - 1)
                               : g_strdup_printf("%s:%u", path, hunk->new_start);
}

json_t *only_edit_find(const CheckInput *input)
{
    const ChangedFile *only = NULL;
    bool has_tests = false;
    FOR_EACH(const ChangedFile, file, input->change->files) {
        if (path_is_inert(file->path))
            continue;
        if (changes_only_tests(input->view, file))
            has_tests = true;
        else if (only != NULL)
            return NULL;
        else
            only = file;
    }
    g_auto(FileEdit) edit = only != NULL ? read_edit(input->view, only) : (FileEdit){0};
    g_autofree char *place = edit.hunks != NULL ? describe_place(only->path, &edit) : NULL;
    if (place == NULL)
        return NULL;
    g_autofree char *words =
        g_strdup_printf("only `%s` %s changed", place, has_tests ? "and other tests have" : "has");
    const Hunk *last = &g_array_index(edit.hunks, Hunk, edit.hunks->len - 1);
    json_t *found = json_object();
    json_put_text(found, "words", words);
    json_put_text(found, "path", only->path);
    json_put_int(found, "first", g_array_index(edit.hunks, Hunk, 0).new_start);
    json_put_int(found, "last", last->new_start + MAX(last->new_count, 1) - 1);
    return found;
}
