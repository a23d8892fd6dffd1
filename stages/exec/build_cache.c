#include "stages/exec/build_cache.h"

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/scratch.h"

enum { LAYER_LIMIT = 4 };

typedef struct {
    GPtrArray *layers[SIDE_BASE + 1]; /* guarded by the run's lock */
} BuildCache;

static void *build_cache_create(G_GNUC_UNUSED Run *run)
{
    BuildCache *build_cache = g_new(BuildCache, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(build_cache->layers); i++)
        build_cache->layers[i] = g_ptr_array_new_with_free_func((GDestroyNotify)layer_unref);
    return build_cache;
}

static void build_cache_destroy(void *data)
{
    BuildCache *build_cache = data;
    for (size_t i = 0; i < G_N_ELEMENTS(build_cache->layers); i++)
        g_ptr_array_unref(build_cache->layers[i]);
    g_free(build_cache);
}

static const RunState build_cache_state = {build_cache_create, build_cache_destroy};

void build_cache_add_volume(Volumes *volumes, const Checkout *tree)
{
    FOR_EACH_NODE(node, tree->files) {
        if (text_equal(path_name(g_tree_node_key(node)), "go.mod") &&
            volumes_find(volumes, SANDBOX_GO_CACHE) == NULL)
            volumes_add(volumes, SANDBOX_GO_CACHE, VOLUME_CACHE);
    }
}

/* A mixed commit runs code of the head, so it shares the head's cache. */
static GPtrArray *layers_for(Run *run, const Command *command)
{
    BuildCache *build_cache = run_state(run, &build_cache_state);
    bool only_base = command->commit != NULL ? object_id_equal(command->commit, &run->change->base)
                                             : command->side == SIDE_BASE;
    return build_cache->layers[only_base && command->side == SIDE_BASE ? SIDE_BASE : SIDE_HEAD];
}

void build_cache_mount(Run *run, const Command *command, Volumes *volumes)
{
    Volume *cache = volumes_find(volumes, SANDBOX_GO_CACHE);
    if (cache == NULL)
        return;
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    const GPtrArray *layers = layers_for(run, command);
    FOR_EACH(Layer, layer, layers)
        volume_push(cache, layer);
    bool adds = !command->collect_changes && layers->len < LAYER_LIMIT;
    g_autofree char *folder = adds ? scratch_folder("cache", NULL) : NULL;
    if (folder != NULL)
        volume_set_copy_out(cache, COPY_OUT_LAYER, folder, command->sandbox->disk);
}

void build_cache_save(Run *run, const Command *command, const Volumes *volumes)
{
    const Volume *cache = volumes_find(volumes, SANDBOX_GO_CACHE);
    if (cache == NULL || cache->copy_out == COPY_OUT_NOTHING)
        return;
    g_autoptr(GPtrArray) written = file_list(cache->copied->folder, NULL);
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    if (list_length(written) > 0)
        g_ptr_array_add(layers_for(run, command), layer_ref(cache->copied));
}
