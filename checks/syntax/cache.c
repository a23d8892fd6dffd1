#include "checks/syntax/cache.h"

#include "gate/base/regex.h"

enum { CACHE_LIMIT = 512 };

Outline *outline_cached(const char *path, const char *text)
{
    static GMutex lock;
    static GTree *cache;
    const Blob blob = blob_of_string(path, text ?: "");
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, blob.bytes, -1);
    g_autofree char *key = g_strconcat(hash, path, NULL);
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    if (cache == NULL)
        cache = string_map_new((GDestroyNotify)outline_unref);
    if (g_tree_nnodes(cache) == CACHE_LIMIT)
        g_tree_remove_all(cache);
    if (!string_map_has(cache, key))
        string_map_put(cache, key, outline_read(language_of_path(path), &blob));
    return outline_ref(g_tree_lookup(cache, key));
}

bool outline_may_have_tests(const char *path, const char *text)
{
    const Language *language = language_of_path(path);
    return language != NULL && language->test_start != NULL &&
           pattern_finds(language->test_start, text);
}
