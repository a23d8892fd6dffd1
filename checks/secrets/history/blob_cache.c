#include "checks/secrets/history/blob_cache.h"

#include "checks/project/media.h"
#include "gate/git/parallel_read.h"

struct BlobCache {
    View *view;
    const SecretScanner *scanner;
    GTree *by_blob;
    GPtrArray *scans;
    size_t scanned; /* how many of `scans` are filled in */
};

static void blob_scan_free(void *data)
{
    BlobScan *scan = data;
    g_free(scan->file.path);
    g_clear_pointer(&scan->occurrences, g_ptr_array_unref);
    g_clear_error(&scan->problem);
    g_free(scan);
}

BlobCache *blob_cache_new(View *view, const SecretScanner *scanner)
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

static void scan_blob(void *item, View *view, const void *scanner)
{
    BlobScan *scan = item;
    g_autoptr(Blob) blob = media_load(view, &scan->file, SECRETS_BLOB_LIMIT, &scan->problem);
    if (blob == NULL)
        return;
    scan->size = blob->size;
    g_autoptr(Occurrences) occurrences = occurrences_new();
    occurrences_collect(scanner, blob, occurrences, &scan->problem);
    if (occurrences->len > 0)
        scan->occurrences = g_steal_pointer(&occurrences);
}

void blob_cache_scan(BlobCache *cache)
{
    view_read_in_parallel(cache->view, cache->scans, cache->scanned, scan_blob, cache->scanner);
    cache->scanned = cache->scans->len;
}

const GPtrArray *blob_cache_scans(const BlobCache *cache)
{
    return cache->scans;
}

View *blob_cache_view(const BlobCache *cache)
{
    return cache->view;
}
