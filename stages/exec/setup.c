#include "stages/exec/setup.h"

#include "stages/exec/registries.h"
#include "stages/exec/trees.h"

enum { WATCH_LIMIT = 2000 };

typedef struct {
    CommandResult *result; /* NULL with `error` set, or before it has run */
    GError *error;
    SetupLayers setup_layers;
} SideSetup;

typedef struct {
    GMutex lock;
    SideSetup of[SIDE_BASE + 1];
    Registries *registries;
} Setups;

static void *setups_create(G_GNUC_UNUSED Run *run)
{
    return g_new0(Setups, 1);
}

static void setups_destroy(void *data)
{
    Setups *all = data;
    for (size_t i = 0; i < G_N_ELEMENTS(all->of); i++) {
        g_clear_pointer(&all->of[i].result, command_result_free);
        g_clear_pointer(&all->of[i].setup_layers.layers, g_tree_unref);
        g_clear_error(&all->of[i].error);
    }
    g_clear_pointer(&all->registries, registries_free);
    g_free(all);
}

static const RunState setups_state = {setups_create, setups_destroy};

/* The head's files that the base has otherwise or not at all. NULL if watching them cannot show
 * whether `setup` would do the same on the base: nobody opens a link, or a file that is not there.
 */
static GStrv list_differences(const Checkout *head, const Checkout *base)
{
    if (base == head)
        return g_new0(char *, 1);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    size_t count = 0;
    /* Through git, `setup` can read any file without opening it. */
    g_strv_builder_add(paths, ".git/HEAD");
    FOR_EACH(const char, path, base->written) {
        if (!string_map_has(head->files, path))
            return NULL;
    }
    FOR_EACH_NODE(node, head->files) {
        const CheckoutFile *file = g_tree_node_value(node);
        if (checkout_files_equal(g_tree_lookup(base->files, file->path), file))
            continue;
        if (file->mode == FILE_LINK || ++count > WATCH_LIMIT)
            return NULL;
        g_strv_builder_add(paths, file->path);
    }
    return g_strv_builder_end(paths);
}

static CommandResult *run_setup(Run *run, Setups *all, Side side, GError **error)
{
    SetupLayers *setup_layers = &all->of[side].setup_layers;
    const Checkout *head = trees_of_side(run, SIDE_HEAD, error);
    const Checkout *base = head != NULL ? trees_of_side(run, SIDE_BASE, error) : NULL;
    if (base == NULL ||
        (all->registries == NULL && !(all->registries = registries_find(run, error))))
        return NULL;
    SandboxSettings settings = run->policy->setup.sandbox;
    settings.network = (Strings)all->registries->hosts;
    settings.ports = (Strings)all->registries->ports;
    const Command command = {STAGE_SETUP,
                             side == SIDE_HEAD ? "setup" : "setup on the base",
                             side,
                             .script = run->policy->setup.run,
                             .env = (Strings)all->registries->env,
                             .sandbox = &settings};
    g_auto(GStrv) watched = side == SIDE_HEAD ? list_differences(head, base) : NULL;
    *setup_layers =
        (SetupLayers){side == SIDE_HEAD ? head : base, string_map_new((GDestroyNotify)layer_unref)};
    CommandResult *result = execution_run(run, &command, &(SetupLayers){setup_layers->tree},
                                          setup_layers->layers, (Strings)watched, error);
    if (result != NULL && watched == NULL)
        result->events->outcome->opened_watched = true;
    return result;
}

static const SideSetup *prepare(Run *run, Side side, GError **error)
{
    Setups *all = run_state(run, &setups_state);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all->lock);
    SideSetup *setup = &all->of[side];
    if (setup->result == NULL && setup->error == NULL)
        setup->result = run_setup(run, all, side, &setup->error);
    if (setup->result != NULL)
        return setup;
    g_propagate_error(error, g_error_copy(setup->error));
    return NULL;
}

const CommandResult *setup_result(Run *run, Side side, GError **error)
{
    const SideSetup *setup = prepare(run, side, error);
    return setup != NULL ? setup->result : NULL;
}

static bool succeeded(const CommandResult *result)
{
    return result->exit_status == 0 && result->limit == NULL;
}

bool setup_layers_for(Run *run, Side side, SetupLayers *setup_layers, GError **error)
{
    if (run->policy->setup.run == NULL) {
        *setup_layers = (SetupLayers){trees_of_side(run, SIDE_HEAD, error)};
        return setup_layers->tree != NULL;
    }
    const SideSetup *chosen = prepare(run, SIDE_HEAD, error);
    if (chosen != NULL && side == SIDE_BASE &&
        (chosen->result->events->outcome->opened_watched || !succeeded(chosen->result)))
        chosen = prepare(run, SIDE_BASE, error);
    if (chosen == NULL)
        return false;
    *setup_layers = chosen->setup_layers;
    if (succeeded(chosen->result))
        return true;
    if (side == SIDE_HEAD)
        return fail(error, GATE_ERROR_EARLIER, "its commands could not run, as `setup` failed");
    return fail(error, GATE_ERROR_SYSTEM,
                "`setup` failed on the base, so later commands could not run there");
}
