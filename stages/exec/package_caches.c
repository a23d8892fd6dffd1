#include "stages/exec/package_caches.h"

#include <stdlib.h>

#include "checks/project/managers/manager.h"
#include "gate/base/path_patterns.h"
#include "gate/base/text.h"

/* A row that has the folder of the next one only says how a variable moves it. */
static char *locate(const PackageCache *cache)
{
    const char *chosen = cache->variable != NULL ? g_getenv(cache->variable) : NULL;
    if (chosen != NULL && g_path_is_absolute(chosen))
        return g_build_filename(chosen, cache->below_variable, NULL);
    return g_strcmp0(cache->folder, cache[1].folder) != 0
               ? g_build_filename(g_get_home_dir(), cache->folder, NULL)
               : NULL;
}

static void add_cache(Volumes *volumes, const PackageCache *cache, const char *inside,
                      const char *outside)
{
    Volume *volume =
        volumes_add(volumes, inside, cache->holds_builds ? VOLUME_BUILD_CACHE : VOLUME_CACHE);
    g_autofree char *real = realpath(outside, NULL);
    g_autoptr(Layer) mask = layer_new(NULL);
    path_patterns_expand(real ?: outside, "", cache->settings, mask->removed);
    volume_push_folder(volume, outside);
    volume_push(volume, mask);
}

/* Downloads stay in a volume of their own even if the caller has none, which keeps them out of what
 * `setup` leaves. Those of a person's machine are of all their projects, and are not shown. */
static void add_caches(Volumes *volumes, bool for_installing)
{
    bool shows = !for_installing || !text_empty(g_getenv("CI"));
    FOR_EACH_MANAGER(manager) {
        for (const PackageCache *cache = manager->caches; cache != NULL && cache->folder != NULL;
             cache++) {
            g_autofree char *outside = locate(cache);
            g_autofree char *inside = g_build_filename(SANDBOX_HOME, cache->folder, NULL);
            if (cache->only_installing_reads != for_installing ||
                volumes_find(volumes, inside) != NULL)
                continue;
            if (shows && outside != NULL && g_file_test(outside, G_FILE_TEST_IS_DIR))
                add_cache(volumes, cache, inside, outside);
            else if (for_installing)
                volumes_add(volumes, inside, VOLUME_CACHE);
        }
    }
}

Volumes *volumes_new_standard(void)
{
    Volumes *volumes = volumes_new();
    FOR_EACH_STRING(path, STRINGS("/tmp", "/var/tmp", SANDBOX_HOME))
        volumes_add(volumes, path, VOLUME_PLAIN);
    add_caches(volumes, false);
    return volumes;
}

void volumes_add_downloads(Volumes *volumes)
{
    add_caches(volumes, true);
}
