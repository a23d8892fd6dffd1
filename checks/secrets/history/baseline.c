#include "checks/secrets/history/baseline.h"

#include "gate/git/tree.h"

/* A blob that cannot be read only leaves a value looking new, which is the safe side. */
static void forget_values_of(Leaks *leaks, BlobCache *cache, const GPtrArray *scans)
{
    blob_cache_scan(cache);
    FOR_EACH(const BlobScan, scan, scans)
        leaks_forget(leaks, scan->occurrences);
}

static void forget_old_sides(Leaks *leaks, BlobCache *cache, const GPtrArray *changed)
{
    g_autoptr(GPtrArray) scans = g_ptr_array_new();
    FOR_EACH(const ChangedFile, file, changed)
        g_ptr_array_add(scans, (void *)blob_cache_request(cache, &file->before));
    forget_values_of(leaks, cache, scans);
}

/* Drops the values that this version of a file has and that `commit` was thought to bring. */
static void forget_inherited_from(Leaks *leaks, const BlobScan *earlier, const ObjectId *commit)
{
    FOR_EACH(const Occurrence, occurrence, earlier->occurrences) {
        const Leak *leak = g_tree_lookup(leaks, occurrence->match.value);
        if (leak != NULL && object_id_equal(&leak->commit, commit))
            g_tree_remove(leaks, occurrence->match.value);
    }
}

/* A branch may start from an older base, with a value that the merge base has since lost. */
static void forget_inherited(Leaks *leaks, BlobCache *cache, const GPtrArray *additions)
{
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    FOR_EACH(Addition, addition, additions) {
        if (addition->scan->occurrences == NULL)
            continue;
        blob_cache_request(cache, &addition->file->before);
        g_ptr_array_add(suspects, addition);
    }
    blob_cache_scan(cache);
    FOR_EACH(const Addition, addition, suspects)
        forget_inherited_from(leaks, blob_cache_request(cache, &addition->file->before),
                              &addition->commit);
}

static bool forget_whole_base(Leaks *leaks, BlobCache *cache, const Change *change, GError **error)
{
    View *view = blob_cache_view(cache);
    g_autoptr(GPtrArray) files = tree_list(view, &change->base, error);
    if (files == NULL)
        return false;
    g_autoptr(GPtrArray) scans = g_ptr_array_new();
    FOR_EACH(const TreeFile, file, files)
        g_ptr_array_add(scans, (void *)blob_cache_request(cache, file));
    forget_values_of(leaks, cache, scans);

    g_autoptr(GPtrArray) since = tree_diff(view, &change->merge_base, &change->base, error);
    if (since != NULL && g_tree_nnodes(leaks) > 0)
        forget_old_sides(leaks, cache, since);
    return since != NULL;
}

bool baseline_drop_known(Leaks *leaks, BlobCache *cache, const GPtrArray *additions,
                         const Change *change, GError **error)
{
    forget_inherited(leaks, cache, additions);
    if (g_tree_nnodes(leaks) > 0)
        forget_old_sides(leaks, cache, change->files);
    return g_tree_nnodes(leaks) == 0 || forget_whole_base(leaks, cache, change, error);
}
