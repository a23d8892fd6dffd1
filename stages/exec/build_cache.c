#include "stages/exec/build_cache.h"

#include "checks/project/managers/manager.h"
#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/scratch.h"

enum { LAYER_LIMIT = 4 };

static void *layers_create(G_GNUC_UNUSED Run *run)
{
    return string_map_new((GDestroyNotify)g_ptr_array_unref);
}

/* For each side and cache, its Layer so far. Guarded by the run's lock. */
static const RunState layers_state = {layers_create, (GDestroyNotify)g_tree_unref};

static bool has_manifest(const Checkout *tree, const PackageManager *manager)
{
    FOR_EACH_NODE(node, tree->files) {
        if (strings_contain(manager->manifests, path_name(g_tree_node_key(node))))
            return true;
    }
    return false;
}

void build_cache_add_volumes(Volumes *volumes, const Checkout *tree)
{
    FOR_EACH_MANAGER(manager) {
        for (const PackageCache *cache = manager->caches; cache != NULL && cache->folder != NULL;
             cache++) {
            g_autofree char *path = g_build_filename(SANDBOX_HOME, cache->folder, NULL);
            if (cache->holds_builds && volumes_find(volumes, path) == NULL &&
                has_manifest(tree, manager))
                volumes_add(volumes, path, VOLUME_BUILD_CACHE);
        }
    }
}

/* A mixed commit runs code of the head, so it shares the head's cache. */
static GPtrArray *layers_for(Run *run, const Command *command, const Volume *cache)
{
    GTree *layers = run_state(run, &layers_state);
    bool only_base =
        command->side == SIDE_BASE &&
        (command->commit == NULL || object_id_equal(command->commit, &run->change->base));
    g_autofree char *key = g_strconcat(only_base ? "base" : "head", cache->path, NULL);
    if (!string_map_has(layers, key))
        string_map_put(layers, key, g_ptr_array_new_with_free_func((GDestroyNotify)layer_unref));
    return g_tree_lookup(layers, key);
}

void build_cache_mount(Run *run, const Command *command, Volumes *volumes)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    FOR_EACH(Volume, cache, volumes) {
        if (cache->kind != VOLUME_BUILD_CACHE)
            continue;
        const GPtrArray *layers = layers_for(run, command, cache);
        FOR_EACH(Layer, layer, layers)
            volume_push(cache, layer);
        bool adds = !command->collect_changes && layers->len < LAYER_LIMIT;
        g_autofree char *folder = adds ? scratch_folder("cache", NULL) : NULL;
        if (folder != NULL)
            volume_set_copy_out(cache, COPY_OUT_LAYER, folder, command->sandbox->disk);
    }
}

void build_cache_save(Run *run, const Command *command, const Volumes *volumes)
{
    FOR_EACH(const Volume, cache, volumes) {
        if (cache->kind != VOLUME_BUILD_CACHE || cache->copy_out == COPY_OUT_NOTHING)
            continue;
        g_autoptr(GPtrArray) written = file_list(cache->copied->folder, NULL);
        g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
        if (list_length(written) > 0)
            g_ptr_array_add(layers_for(run, command, cache), layer_ref(cache->copied));
    }
}
