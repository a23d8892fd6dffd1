#include "checks/tests/plan/only_edit.h"

#include "checks/project/path_kind.h"
#include "checks/project/tree.h"
#include "gate/git/hunks.h"

static const ChangedFile *find_only_file(const Change *change)
{
    const ChangedFile *only = NULL;
    FOR_EACH(const ChangedFile, file, change->files) {
        if (path_is_inert(file->path) ||
            (file->before.mode == FILE_ABSENT && path_holds_tests(file->path)))
            continue;
        if (only != NULL)
            return NULL;
        only = file;
    }
    return only;
}

char *only_edit_find(const CheckInput *input)
{
    const ChangedFile *file = find_only_file(input->change);
    if (file == NULL || file->before.mode != file->after.mode ||
        !text_equal(file->before.path, file->after.path))
        return NULL;
    g_autofree char *before = project_text(input->view, &file->before);
    g_autofree char *after = project_text(input->view, &file->after);
    if (before == NULL || after == NULL)
        return NULL;
    const Blob old = blob_of_string(file->path, before);
    const Blob new = blob_of_string(file->path, after);
    g_autoptr(Hunks) hunks = hunks_between(&old, &new, NULL);
    const Hunk *hunk = hunks != NULL && hunks->len == 1 ? &g_array_index(hunks, Hunk, 0) : NULL;
    return hunk != NULL && MAX(hunk->old_count, hunk->new_count) == 1
               ? g_strdup_printf("%s:%u", file->path, hunk->new_start)
               : NULL;
}
