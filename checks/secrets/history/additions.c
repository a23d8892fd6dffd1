#include "checks/secrets/history/additions.h"

#include "gate/git/tree.h"

/* Keeps the files whose paths are among `others` too. Both are sorted by path. */
static void keep_shared(GPtrArray *files, const GPtrArray *others)
{
    size_t kept = 0;
    size_t other = 0;
    for (size_t i = 0; i < files->len; i++) {
        ChangedFile *file = files->pdata[i];
        const ChangedFile *peer;
        while ((peer = list_at(others, other)) != NULL && strcmp(peer->path, file->path) < 0)
            other++;
        if (peer != NULL && strcmp(peer->path, file->path) == 0) {
            files->pdata[i] = files->pdata[kept];
            files->pdata[kept++] = file;
        }
    }
    g_ptr_array_set_size(files, (int)kept);
}

/* For a merge, the files that differ from every parent: its resolutions. */
static GPtrArray *files_of_commit(View *view, const Commit *commit, GError **error)
{
    static const ObjectId none;
    const ObjectId *parents = (const ObjectId *)commit->parents->data;
    g_autoptr(GPtrArray) files =
        tree_diff(view, commit->parents->len > 0 ? &parents[0] : &none, &commit->id, error);
    for (size_t i = 1; files != NULL && i < commit->parents->len; i++) {
        g_autoptr(GPtrArray) others = tree_diff(view, &parents[i], &commit->id, error);
        if (others == NULL)
            return NULL;
        keep_shared(files, others);
    }
    return g_steal_pointer(&files);
}

static void addition_free(void *data)
{
    Addition *addition = data;
    changed_file_free(addition->file);
    g_free(addition);
}

GPtrArray *additions_new(void)
{
    return g_ptr_array_new_with_free_func(addition_free);
}

bool additions_of_commit(GPtrArray *additions, BlobCache *cache, const Commit *commit,
                         GError **error)
{
    g_autoptr(GPtrArray) files = files_of_commit(blob_cache_view(cache), commit, error);
    if (files == NULL)
        return false;
    size_t count = 0;
    g_autofree ChangedFile **taken = (ChangedFile **)g_ptr_array_steal(files, &count);
    for (size_t i = 0; i < count; i++) {
        Addition *addition = g_new(Addition, 1);
        *addition = (Addition){commit->id, taken[i], blob_cache_request(cache, &taken[i]->after)};
        g_ptr_array_add(additions, addition);
    }
    return true;
}
