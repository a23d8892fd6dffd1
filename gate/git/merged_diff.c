#include "gate/git/merged_diff.h"

#include "gate/git/tree.h"

GPtrArray *merged_diff_files(View *view, const Change *change, const ObjectId *tested,
                             GError **error)
{
    if (object_id_equal(change_baseline(change, tested), &change->merge_base))
        return g_ptr_array_ref(change->files);
    GPtrArray *files = tree_diff(view, &change->base, tested, error);
    if (files != NULL)
        tree_find_renames(view, files);
    return files;
}
