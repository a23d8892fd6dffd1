#include "gate/git/completeness.h"

#include "gate/git/fetch.h"
#include "gate/git/tree.h"

static bool has_file(View *view, const TreeFile *file)
{
    size_t size = 0;
    return view_size(view, file, &size, NULL);
}

static bool has_difference(View *view, const ObjectId *before, const ObjectId *after)
{
    g_autoptr(GPtrArray) files = tree_diff(view, before, after, NULL);
    FOR_EACH(const ChangedFile, file, files) {
        if (!has_file(view, &file->before) || !has_file(view, &file->after))
            return false;
    }
    return files != NULL;
}

bool view_has_all_files(View *view, const Change *change)
{
    if (!has_difference(view, NULL, &change->head))
        return false;
    if (change->kind == CHANGE_SNAPSHOT)
        return true;
    for (size_t i = 0; i < change->commits->len; i++) {
        const ObjectId *commit = &g_array_index(change->commits, ObjectId, i);
        ObjectId parent;
        for (unsigned index = 0; fetch_find_parent(view, commit, index, &parent); index++) {
            if (!has_difference(view, &parent, commit))
                return false;
        }
    }
    return change->kind != CHANGE_PULL || has_difference(view, &change->merge_base, &change->base);
}
