#include "checks/secrets/novelty.h"

#include "gate/git/tree.h"

/* A blob that cannot be read only leaves a value looking new, which is the safe side. */
static void forget_values_of(Leaks *leaks, Library *library, const GPtrArray *scans)
{
    library_scan(library);
    FOR_EACH(const BlobScan, scan, scans)
        leaks_forget(leaks, scan->sightings);
}

static void forget_old_sides(Leaks *leaks, Library *library, const GPtrArray *changed)
{
    g_autoptr(GPtrArray) scans = g_ptr_array_new();
    FOR_EACH(const ChangedFile, file, changed)
        g_ptr_array_add(scans, (void *)library_request(library, &file->before));
    forget_values_of(leaks, library, scans);
}

/* Drops the values that this version of a file has and that `commit` was thought to bring. */
static void forget_inherited_from(Leaks *leaks, const BlobScan *earlier, const ObjectId *commit)
{
    FOR_EACH(const Sighting, sighting, earlier->sightings) {
        const Leak *leak = g_tree_lookup(leaks, sighting->match.value);
        if (leak != NULL && object_id_equal(&leak->commit, commit))
            g_tree_remove(leaks, sighting->match.value);
    }
}

/* A branch may start from an older base, with a value that the merge base has since lost. */
static void forget_inherited(Leaks *leaks, Library *library, const GPtrArray *additions)
{
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    FOR_EACH(Addition, addition, additions) {
        if (addition->scan->sightings == NULL)
            continue;
        library_request(library, &addition->file->before);
        g_ptr_array_add(suspects, addition);
    }
    library_scan(library);
    FOR_EACH(const Addition, addition, suspects)
        forget_inherited_from(leaks, library_request(library, &addition->file->before),
                              &addition->commit);
}

static bool forget_whole_base(Leaks *leaks, Library *library, const Change *change, GError **error)
{
    View *view = library_view(library);
    g_autoptr(GPtrArray) files = tree_list(view, &change->base, error);
    if (files == NULL)
        return false;
    g_autoptr(GPtrArray) scans = g_ptr_array_new();
    FOR_EACH(const TreeFile, file, files)
        g_ptr_array_add(scans, (void *)library_request(library, file));
    forget_values_of(leaks, library, scans);

    g_autoptr(GPtrArray) since = tree_diff(view, &change->merge_base, &change->base, error);
    if (since != NULL && g_tree_nnodes(leaks) > 0)
        forget_old_sides(leaks, library, since);
    return since != NULL;
}

bool novelty_drop_known(Leaks *leaks, Library *library, const GPtrArray *additions,
                        const Change *change, GError **error)
{
    forget_inherited(leaks, library, additions);
    if (g_tree_nnodes(leaks) > 0)
        forget_old_sides(leaks, library, change->files);
    return g_tree_nnodes(leaks) == 0 || forget_whole_base(leaks, library, change, error);
}
