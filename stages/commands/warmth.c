#include "stages/commands/warmth.h"

#include "gate/base/file.h"
#include "gate/base/scratch.h"

enum { LAYER_LIMIT = 4 };

typedef struct {
    GPtrArray *layers[SIDE_BASE + 1]; /* guarded by the run's lock */
} Warmth;

static void *warmth_create(G_GNUC_UNUSED Run *run)
{
    Warmth *warmth = g_new(Warmth, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(warmth->layers); i++)
        warmth->layers[i] = g_ptr_array_new_with_free_func((GDestroyNotify)layer_unref);
    return warmth;
}

static void warmth_destroy(void *data)
{
    Warmth *warmth = data;
    for (size_t i = 0; i < G_N_ELEMENTS(warmth->layers); i++)
        g_ptr_array_unref(warmth->layers[i]);
    g_free(warmth);
}

static const RunState warmth_state = {warmth_create, warmth_destroy};

void warmth_add_volume(Volumes *volumes, const Checkout *tree)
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
    Warmth *warmth = run_state(run, &warmth_state);
    bool only_base = command->commit != NULL ? object_id_equal(command->commit, &run->change->base)
                                             : command->side == SIDE_BASE;
    return warmth->layers[only_base && command->side == SIDE_BASE ? SIDE_BASE : SIDE_HEAD];
}

void warmth_lend(Run *run, const Command *command, Volumes *volumes)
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
        volume_set_harvest(cache, HARVEST_LAYER, folder, command->sandbox->disk);
}

void warmth_keep(Run *run, const Command *command, const Volumes *volumes)
{
    const Volume *cache = volumes_find(volumes, SANDBOX_GO_CACHE);
    if (cache == NULL || cache->harvest == HARVEST_NOTHING)
        return;
    g_autoptr(GPtrArray) written = file_list(cache->yield->folder, NULL);
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    if (list_length(written) > 0)
        g_ptr_array_add(layers_for(run, command), layer_ref(cache->yield));
}
