#include "checks/secrets/blob_cache.h"

#include <stdatomic.h>

#include "gate/base/parallel.h"

struct BlobCache {
    View *view;
    const Scanner *scanner;
    GTree *by_blob;
    GPtrArray *scans;
    atomic_size_t next; /* the first scan that no thread has taken */
};

static void blob_scan_free(void *data)
{
    BlobScan *scan = data;
    g_free(scan->file.path);
    g_clear_pointer(&scan->occurrences, g_ptr_array_unref);
    g_clear_error(&scan->problem);
    g_free(scan);
}

BlobCache *blob_cache_new(View *view, const Scanner *scanner)
{
    BlobCache *cache = g_new0(BlobCache, 1);
    cache->view = view;
    cache->scanner = scanner;
    cache->by_blob = string_map_new(NULL);
    cache->scans = g_ptr_array_new_with_free_func(blob_scan_free);
    return cache;
}

void blob_cache_free(BlobCache *cache)
{
    g_tree_unref(cache->by_blob);
    g_ptr_array_unref(cache->scans);
    g_free(cache);
}

const BlobScan *blob_cache_request(BlobCache *cache, const TreeFile *file)
{
    static const BlobScan empty;
    if (file->mode == FILE_ABSENT || file->mode == FILE_SUBMODULE)
        return &empty;
    g_autofree char *key =
        g_strconcat(file->id.hex, occurrences_depend_on_path(file->path) ? file->path : "", NULL);
    BlobScan *scan = g_tree_lookup(cache->by_blob, key);
    if (scan == NULL) {
        scan = g_new0(BlobScan, 1);
        scan->file = (TreeFile){g_strdup(file->path), file->id, file->mode};
        g_ptr_array_add(cache->scans, scan);
        string_map_put(cache->by_blob, key, scan);
    }
    return scan;
}

static void scan_blob(const Scanner *scanner, View *view, BlobScan *scan)
{
    g_autoptr(Blob) blob = view_load(view, &scan->file, SECRETS_BLOB_LIMIT, &scan->problem);
    if (blob == NULL)
        return;
    scan->size = blob->size;
    g_autoptr(Occurrences) occurrences = occurrences_new();
    occurrences_collect(scanner, blob, occurrences, &scan->problem);
    if (occurrences->len > 0)
        scan->occurrences = g_steal_pointer(&occurrences);
}

/* A thread that cannot open a view of its own leaves the work to the first, which needs none. */
static void scan_share(size_t thread, void *data)
{
    BlobCache *cache = data;
    g_autoptr(View) own = thread == 0 ? NULL : view_open(view_directory(cache->view), NULL);
    View *view = thread == 0 ? cache->view : own;
    BlobScan *scan;
    while (view != NULL && (scan = list_at(cache->scans, cache->next++)) != NULL)
        scan_blob(cache->scanner, view, scan);
}

void blob_cache_scan(BlobCache *cache)
{
    unsigned threads = MIN(g_get_num_processors(), cache->scans->len - cache->next);
    parallel_for(threads, threads, scan_share, cache);
    cache->next = cache->scans->len;
}

const GPtrArray *blob_cache_scans(const BlobCache *cache)
{
    return cache->scans;
}

View *blob_cache_view(const BlobCache *cache)
{
    return cache->view;
}
