#include "stages/exec/setup.h"

#include "stages/exec/installs.h"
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
    guint64 timeout_ms; /* 0 for the policy's */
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
        g_strfreev(all->of[i].setup_layers.env);
        g_strfreev(all->of[i].setup_layers.inner_projects);
        g_strfreev(all->of[i].setup_layers.lacking);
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

static void note_installs(SetupLayers *setup_layers, const GPtrArray *installs,
                          const CommandResult *result)
{
    g_autoptr(GStrvBuilder) env = g_strv_builder_new();
    g_autoptr(GStrvBuilder) inner = g_strv_builder_new();
    g_autoptr(GStrvBuilder) lacking = g_strv_builder_new();
    FOR_EACH(const PlannedInstall, install, installs) {
        if (install_outcome(install, result) == INSTALL_FAILED) {
            if (install->is_certain)
                g_strv_builder_add(lacking, install->dir);
            continue;
        }
        g_strv_builder_addv(env, (const char **)install->env);
        if (install->is_below)
            g_strv_builder_add(inner, install->dir);
        setup_layers->has_own_python |=
            install->manager->source == &source_pypi && install->results[0] != NULL;
    }
    setup_layers->env = g_strv_builder_end(env);
    setup_layers->inner_projects = g_strv_builder_end(inner);
    setup_layers->lacking = g_strv_builder_end(lacking);
}

static bool sides_install_alike(const GPtrArray *installs, const CommandResult *head)
{
    FOR_EACH(const PlannedInstall, install, installs) {
        if (install_outcome(install, head) != INSTALL_DONE ||
            !text_equal(install->of[SIDE_HEAD].script, install->of[SIDE_BASE].script))
            return false;
    }
    return true;
}

static CommandResult *run_setup(Run *run, Setups *all, Side side, GError **error)
{
    const GPtrArray *installs = installs_pending(run, error);
    g_autofree char *inputs = NULL;
    if (installs == NULL ||
        (installs->len > 0 && (inputs = installs_write_inputs(installs, side, error)) == NULL))
        return NULL;
    const char *own = run->policy->setup.run;
    g_autofree char *script =
        inputs != NULL ? g_strjoin("\n", INSTALLS_SCRIPT, own, NULL) : g_strdup(own);
    SetupLayers *setup_layers = &all->of[side].setup_layers;
    const Checkout *head = trees_of_side(run, SIDE_HEAD, error);
    const Checkout *base = head != NULL ? trees_of_side(run, SIDE_BASE, error) : NULL;
    if (base == NULL ||
        (all->registries == NULL && !(all->registries = registries_find(run, installs, error))))
        return NULL;
    SandboxSettings settings = run->policy->setup.sandbox;
    settings.network = (Strings)all->registries->hosts;
    settings.ports = (Strings)all->registries->ports;
    const Command command = {STAGE_SETUP,
                             side == SIDE_HEAD ? "setup" : "setup on the base",
                             side,
                             .script = script,
                             .inputs = inputs,
                             .env = (Strings)all->registries->env,
                             .sandbox = &settings,
                             .timeout_ms = all->timeout_ms};
    g_auto(GStrv) watched = side == SIDE_HEAD ? list_differences(head, base) : NULL;
    *setup_layers =
        (SetupLayers){side == SIDE_HEAD ? head : base, string_map_new((GDestroyNotify)layer_unref),
                      .has_own_python = own != NULL};
    CommandResult *result = execution_run(run, &command, &(SetupLayers){setup_layers->tree},
                                          setup_layers->layers, (Strings)watched, error);
    if (result == NULL)
        return NULL;
    note_installs(setup_layers, installs, result);
    if (watched == NULL || !sides_install_alike(installs, result))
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

/* Where the base gets no packages either, commands go on with those that the machine has. */
static bool loses_packages(Run *run, const GPtrArray *installs, const CommandResult *head)
{
    FOR_EACH(const PlannedInstall, install, installs) {
        if (install_outcome(install, head) != INSTALL_FAILED)
            continue;
        const CommandResult *base = setup_result(run, SIDE_BASE, NULL);
        if (base == NULL || install_outcome(install, base) != INSTALL_FAILED)
            return true;
    }
    return false;
}

bool setup_layers_for(Run *run, Side side, SetupLayers *setup_layers, GError **error)
{
    const GPtrArray *installs = installs_pending(run, error);
    if (installs == NULL)
        return false;
    if (run->policy->setup.run == NULL && installs->len == 0) {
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
    if (succeeded(chosen->result) &&
        (side == SIDE_BASE || !loses_packages(run, installs, chosen->result)))
        return true;
    if (side == SIDE_HEAD)
        return fail(error, GATE_ERROR_EARLIER, "its commands could not run, as `setup` failed");
    return fail(error, GATE_ERROR_INPUT,
                "`setup` failed on the base, so later commands could not run there");
}

void setup_limit_time(Run *run, guint64 timeout_ms)
{
    Setups *all = run_state(run, &setups_state);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all->lock);
    all->timeout_ms = MIN(timeout_ms, run->policy->setup.sandbox.timeout_ms);
}
