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

static bool holds_builds(const Volume *volume)
{
    return volume->kind == VOLUME_BUILD_CACHE || volume->kind == VOLUME_WORKSPACE;
}

static void push_all(Volume *volume, const GPtrArray *layers)
{
    FOR_EACH(Layer, layer, layers)
        volume_push(volume, layer);
}

static bool shares_build(const Command *command)
{
    return !command->collect_changes && command->build == NULL && command->pipes == NULL;
}

void build_cache_mount(Run *run, const Command *command, Volumes *volumes)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    FOR_EACH(Volume, volume, volumes) {
        bool adds = command->keeps_build && volume->copy_out == COPY_OUT_NOTHING;
        if (volume->kind == VOLUME_BUILD_CACHE) {
            const GPtrArray *layers = layers_for(run, command, volume);
            push_all(volume, layers);
            adds |= shares_build(command) && layers->len < LAYER_LIMIT;
        }
        push_all(volume,
                 command->build != NULL ? g_tree_lookup(command->build, volume->path) : NULL);
        g_autofree char *folder =
            adds && holds_builds(volume) ? scratch_folder("cache", NULL) : NULL;
        if (folder != NULL)
            volume_set_copy_out(volume, COPY_OUT_LAYER, folder, command->sandbox->disk);
    }
}

GTree *build_cache_keep(const Command *command, const Volumes *volumes)
{
    GTree *build = layers_create(NULL);
    FOR_EACH(const Volume, volume, volumes) {
        GPtrArray *layers = g_ptr_array_new_with_free_func((GDestroyNotify)layer_unref);
        FOR_EACH(Layer, layer, command->build ? g_tree_lookup(command->build, volume->path) : NULL)
            g_ptr_array_add(layers, layer_ref(layer));
        /* What a first build adds to a cache is shared. */
        if (volume->copy_out == COPY_OUT_LAYER &&
            (volume->kind == VOLUME_WORKSPACE || command->build != NULL))
            g_ptr_array_add(layers, layer_ref(volume->copied));
        string_map_put(build, volume->path, layers);
    }
    return build;
}

void build_cache_save(Run *run, const Command *command, const Volumes *volumes)
{
    FOR_EACH(const Volume, cache, volumes) {
        if (cache->kind != VOLUME_BUILD_CACHE || cache->copy_out == COPY_OUT_NOTHING ||
            command->build != NULL)
            continue;
        g_autoptr(GPtrArray) written = file_list(cache->copied->folder, NULL);
        g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
        if (list_length(written) > 0)
            g_ptr_array_add(layers_for(run, command, cache), layer_ref(cache->copied));
    }
}
