#include "checks/project/symlinks.h"

#include "gate/base/path.h"

/* The path that a link points at, or NULL if it leaves the repository. The caller frees it. */
static char *read_target(View *view, const TreeFile *link)
{
    g_autoptr(Blob) target = view_load(view, link, 4 * KIB, NULL);
    return target != NULL && target->bytes[0] != '/' ? path_resolve(link->path, target->bytes)
                                                     : NULL;
}

/* The file that is `path` or stands where one of its folders should be, or NULL. */
static TreeFile *find_on_the_way(View *view, const ObjectId *commit, const char *path)
{
    g_autofree char *part = g_strdup(path);
    TreeFile *file = NULL;
    while (!text_equal(part, ".") && (file = tree_find(view, commit, part, NULL)) == NULL)
        path_go_up(part);
    return file;
}

char *symlinks_resolve(View *view, const ObjectId *commit, const char *path, GTree *passed)
{
    g_autofree char *current = g_strdup(path);
    for (int followed = 0; followed <= SYMLINK_CHAIN_LIMIT; followed++) {
        g_autoptr(TreeFile) file = find_on_the_way(view, commit, current);
        if (file == NULL || file->mode != FILE_LINK)
            return g_steal_pointer(&current);
        if (passed != NULL)
            string_map_add(passed, file->path);
        g_autofree char *target = read_target(view, file);
        if (target == NULL)
            return NULL;
        g_autofree char *rest = g_strconcat(".", current + strlen(file->path), NULL);
        g_free(current);
        current = path_join(target, rest);
    }
    return NULL;
}

Blob *symlinks_read(View *view, const ObjectId *commit, const char *path, size_t limit,
                    GError **error)
{
    g_autofree char *real = symlinks_resolve(view, commit, path, NULL);
    if (real == NULL)
        return fail_null(error, GATE_ERROR_NOT_FOUND, "%s: the link leads to no file", path);
    Blob *text = text_decode_take(view_read(view, commit, real, limit, error), error);
    return text != NULL ? blob_new(path, text->bytes, text->size, (GDestroyNotify)blob_free, text)
                        : NULL;
}

GTree *symlinks_by_target(View *view, const GPtrArray *files)
{
    GTree *links = string_map_new((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH(const TreeFile, file, files) {
        g_autofree char *target = file->mode == FILE_LINK ? read_target(view, file) : NULL;
        if (target == NULL)
            continue;
        if (!string_map_has(links, target))
            string_map_put(links, target, paths_new());
        g_ptr_array_add(g_tree_lookup(links, target), g_strdup(file->path));
    }
    return links;
}
