#include "checks/lint/landing.h"

#include "gate/git/tree.h"

GPtrArray *landing_files(View *view, const Change *change, const ObjectId *tested, GError **error)
{
    /* After a conflict the head itself is tested, and the base's later work is not its doing. */
    if (object_id_equal(tested, &change->head) ||
        object_id_equal(&change->base, &change->merge_base))
        return g_ptr_array_ref(change->files);
    GPtrArray *files = tree_diff(view, &change->base, tested, error);
    if (files != NULL)
        tree_find_renames(view, files);
    return files;
}

const ObjectId *landing_baseline(const Change *change, const ObjectId *tested)
{
    return object_id_equal(tested, &change->head) ? &change->merge_base : &change->base;
}
