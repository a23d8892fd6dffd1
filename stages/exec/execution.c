#include "stages/exec/execution.h"

#include "gate/base/cancel.h"
#include "gate/base/path.h"
#include "gate/base/scratch.h"
#include "stages/exec/build_cache.h"
#include "stages/exec/copies/link.h"
#include "stages/exec/copies/stale_build.h"
#include "stages/exec/git_objects.h"
#include "stages/exec/installed.h"
#include "stages/exec/installed_settings.h"
#include "stages/exec/leftovers.h"
#include "stages/exec/log.h"
#include "stages/exec/package_caches.h"
#include "stages/exec/snapshot.h"
#include "stages/exec/trees.h"
#include "stages/exec/version_files.h"

typedef struct {
    GMutex lock;
    GCond freed;
    unsigned busy, on_the_side;
} Slots;

typedef struct {
    Run *run;
    const Command *command;
    const Checkout *head, *base, *tree;
    Volumes *volumes;
    Volume *workspace;
    CommandResult *result;
    const GPtrArray *installed, *generated; /* or NULL */
    const GitObjects *objects;
    StaleCopy *stale_copy;
    const SetupLayers *setup_layers;
    const char *snapshot_folder; /* or NULL */
} Execution;

static void *slots_create(G_GNUC_UNUSED Run *run)
{
    return g_new0(Slots, 1);
}

static const RunState slots_state = {slots_create, g_free};

/* Short commands on the side would otherwise wait for two long ones, or make one of them wait. */
static bool has_room(const Slots *slots, const Execution *self)
{
    unsigned jobs = MAX(self->run->options.jobs, 1);
    if (!self->command->is_on_the_side)
        return slots->busy < jobs;
    return slots->on_the_side == 0 || slots->busy + slots->on_the_side < jobs;
}

static SandboxOutcome *run_in_slot(const Execution *self, const SandboxJob *job, GError **error)
{
    Slots *slots = run_state(self->run, &slots_state);
    unsigned *count = self->command->is_on_the_side ? &slots->on_the_side : &slots->busy;
    g_mutex_lock(&slots->lock);
    while (!has_room(slots, self))
        g_cond_wait(&slots->freed, &slots->lock);
    ++*count;
    g_mutex_unlock(&slots->lock);

    run_progress(self->run, self->command->stage, "%s", self->command->label);
    SandboxOutcome *outcome = cancel_check(error) ? sandbox_run(job, error) : NULL;

    g_mutex_lock(&slots->lock);
    --*count;
    g_cond_broadcast(&slots->freed);
    g_mutex_unlock(&slots->lock);
    return outcome;
}

void command_result_free(CommandResult *result)
{
    if (result->events != NULL) {
        g_free(result->events->actor);
        sandbox_outcome_free(result->events->outcome);
        g_free(result->events);
    }
    g_free(result->workspace);
    g_free(result->folder);
    g_free(result->denial);
    g_free(result->stale);
    g_strfreev(result->deleted);
    g_clear_pointer(&result->build, g_tree_unref);
    g_clear_pointer(&result->snapshot, snapshot_free);
    g_free(result);
}

static bool find_trees(Execution *self, const SetupLayers *setup_layers, GError **error)
{
    Run *run = self->run;
    if ((self->head = trees_of_side(run, SIDE_HEAD, error)) == NULL ||
        (self->base = trees_of_side(run, SIDE_BASE, error)) == NULL)
        return false;
    const Checkout *own = self->command->side == SIDE_HEAD ? self->head : self->base;
    const ObjectId *commit = self->command->commit != NULL ? self->command->commit : &own->commit;
    return (self->tree = trees_over(run, setup_layers->tree, commit, error)) != NULL;
}

static GPtrArray *find_installed(Execution *self)
{
    const char *top = view_checkout(self->run->view);
    if (top == NULL)
        return NULL;
    GPtrArray *installed =
        installed_find(top, self->command->sandbox->keep, self->head, self->base);
    if (self->command->sandbox->keep == NULL)
        self->generated = version_files_find(self->run, self->head);
    FOR_EACH(const char, path, self->generated)
        g_ptr_array_add(installed, g_strdup(path));
    return installed;
}

static Layer *made_by_setup(const SetupLayers *setup_layers, const Volume *volume)
{
    return setup_layers->layers != NULL ? g_tree_lookup(setup_layers->layers, volume->path) : NULL;
}

/* Linters must not get their plugins from the change, and `setup` installs over the copies. */
static bool runs_tests(const Command *command)
{
    return command->stage == STAGE_FOCUSED || command->stage == STAGE_BROAD;
}

static bool link_copies(const Execution *self, const SetupLayers *setup_layers, GError **error)
{
    const CopyContext context = {self->run,
                                 trees_path(self->run),
                                 self->head,
                                 self->base,
                                 self->command->sandbox,
                                 self->installed,
                                 setup_layers->layers,
                                 setup_layers->has_own_python};
    return !runs_tests(self->command) ||
           copies_link(&context, self->volumes, self->stale_copy, error);
}

/* Files that differ from what `setup` saw lie above what it made, and are newer than that. */
static bool stack_volumes(Execution *self, const SetupLayers *setup_layers, GError **error)
{
    Volume *workspace = volumes_add(self->volumes, trees_path(self->run), VOLUME_WORKSPACE);
    self->workspace = workspace;
    if (list_length(self->installed) > 0)
        installed_push(workspace, workspace->path, self->installed, self->generated, self->head,
                       self->base);
    if (!installed_settings_cover(workspace, self->installed, error) ||
        !link_copies(self, setup_layers, error))
        return false;
    if (setup_layers->tree->parent != NULL)
        trees_push(workspace, setup_layers->tree->parent, NULL, NULL);
    trees_push(workspace, setup_layers->tree, self->installed, NULL);
    build_cache_add_volumes(self->volumes, self->head);
    FOR_EACH(Volume, volume, self->volumes) {
        if (made_by_setup(setup_layers, volume) != NULL)
            volume_push(volume, made_by_setup(setup_layers, volume));
    }
    if (self->tree != setup_layers->tree)
        trees_push(workspace, self->tree, self->installed, made_by_setup(setup_layers, workspace));
    return true;
}

static bool copy_out_into(const Execution *self, Volume *volume, CopyOut copy_out, const char *name,
                          GError **error)
{
    g_autofree char *folder = g_build_filename(self->result->folder, name, NULL);
    volume_set_copy_out(volume, copy_out, folder, COMMAND_RETURN_LIMIT);
    return g_mkdir_with_parents(folder, 0700) == 0 || fail_errno(error, "cannot make %s", folder);
}

static bool plan_exchange(const Execution *self, GError **error)
{
    const Command *command = self->command;
    Volume *in = volumes_add(self->volumes, SANDBOX_IN, VOLUME_READ_ONLY);
    if (command->inputs != NULL)
        volume_push_folder(in, command->inputs);
    FOR_EACH_STRING(glob, command->collect)
        g_ptr_array_add(self->workspace->globs, g_strdup(glob));
    CopyOut from_tree = strings_empty(command->collect) ? COPY_OUT_NOTHING : COPY_OUT_MATCHES;
    return copy_out_into(self, volumes_add(self->volumes, SANDBOX_OUT, VOLUME_PLAIN),
                         COPY_OUT_CHANGES, "out", error) &&
           copy_out_into(self, self->workspace,
                         command->collect_changes ? COPY_OUT_CHANGES : from_tree, "tree", error);
}

static bool plan_layers(const Execution *self, GTree *made, GError **error)
{
    FOR_EACH(Volume, volume, self->volumes) {
        if (volume != self->workspace && !g_str_has_prefix(volume->path, SANDBOX_HOME))
            continue;
        g_autofree char *folder = scratch_folder("setup", error);
        if (folder == NULL)
            return false;
        volume_set_copy_out(volume, COPY_OUT_LAYER, folder, self->command->sandbox->disk);
        string_map_put(made, volume->path, layer_ref(volume->copied));
    }
    return true;
}

static GStrv join_lists(Strings first, Strings second)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    FOR_EACH_STRING(text, first)
        g_strv_builder_add(all, text);
    FOR_EACH_STRING(text, second)
        g_strv_builder_add(all, text);
    return g_strv_builder_end(all);
}

static GStrv list_program_folders(const Execution *self)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_auto(GStrv) dirs =
        join_lists(STRINGS(self->command->dir ?: "."), (Strings)self->setup_layers->inner_projects);
    FOR_EACH_STRING(dir, dirs) {
        g_auto(GStrv) folders = installed_program_folders(dir, self->head);
        g_strv_builder_addv(all, (const char **)folders);
    }
    return g_strv_builder_end(all);
}

static SandboxOutcome *run_script(const Execution *self, const SandboxSettings *settings,
                                  Strings watched, CommandLog *command_log, GError **error)
{
    const Command *command = self->command;
    g_autoptr(Image) image = NULL;
    if (settings->image != NULL &&
        (image = image_load(settings->image, view_checkout(self->run->view), error)) == NULL)
        return NULL;
    if (image != NULL)
        run_record_environment(self->run, "image", json_text(image->digest));
    g_auto(GStrv) env = g_environ_setenv(join_lists((Strings)self->setup_layers->env, command->env),
                                         "GATE_SEED", self->run->options.seed, TRUE);
    g_auto(GStrv) program_folders = list_program_folders(self);
    const SandboxJob job = {
        .settings = settings,
        .lowered_timeout_ms = command->lowered_timeout_ms,
        .image = image,
        .argv = STRINGS("/bin/sh", "-c", command->script),
        .env = (Strings)env,
        .dir = command->dir,
        .volumes = self->volumes,
        .program_folders = (Strings)program_folders,
        .watched = watched,
        .snapshot = {self->snapshot_folder, command->test_programs, command->test_writes},
        .on_demand = self->objects->folder,
        .print = command_log_print,
        .print_data = command_log,
        .pipes = command->pipes,
        .cannot_wait = command->pipes != NULL && command->is_on_the_side,
    };
    return run_in_slot(self, &job, error);
}

static void fill_result(const Execution *self, const SandboxSettings *settings,
                        SandboxOutcome *outcome)
{
    CommandResult *result = self->result;
    result->events = g_new(CommandEvents, 1);
    *result->events = (CommandEvents){g_strdup(self->command->label), *settings, outcome};
    result->exit_status = outcome->exit_status;
    result->limit = outcome->limit;
    result->duration_ms = outcome->duration_ms;
    result->timeout_ms = outcome->timeout_ms;
    result->isolation = isolation_names[outcome->isolation];
    result->workspace = g_strdup(outcome->workspace);
    result->denial = outcome->limit == NULL ? trees_describe_gap(self->tree) : NULL;
    if (result->denial == NULL)
        result->denial = git_objects_describe_gap(self->objects);
    if (result->denial == NULL)
        result->denial = sandbox_describe_denial(settings, outcome);
    bool installs_are_heads = self->run->policy->setup.run == NULL &&
                              installed_depend_on(self->installed, self->run->change);
    result->borrowed_dependencies =
        self->command->side == SIDE_BASE &&
        (installs_are_heads || self->base->substituted_submodules->len > 0);
    g_autofree char *dir = path_join(".", self->command->dir);
    FOR_EACH_STRING(project, self->setup_layers->lacking)
        result->lacks_packages |= text_equal(project, ".") || path_within(dir, project);
    if (self->command->collect_changes) {
        g_autoptr(GStrvBuilder) deleted = g_strv_builder_new();
        FOR_EACH(const char, path, self->workspace->copied->removed)
            g_strv_builder_add(deleted, path);
        result->deleted = g_strv_builder_end(deleted);
    }
}

CommandResult *execution_run(Run *run, const Command *command, const SetupLayers *setup_layers,
                             GTree *made, Strings watched, GError **error)
{
    g_autoptr(CommandResult) result = g_new0(CommandResult, 1);
    g_autoptr(Volumes) volumes = volumes_new_standard();
    g_auto(StaleCopy) stale_copy = {0};
    Execution self = {run,
                      command,
                      .volumes = volumes,
                      .result = result,
                      .stale_copy = &stale_copy,
                      .setup_layers = setup_layers};
    if (!find_trees(&self, setup_layers, error) ||
        !(result->folder = scratch_folder("command", error)))
        return NULL;
    g_autoptr(GPtrArray) installed = find_installed(&self);
    self.installed = installed;
    g_auto(GitObjects) objects = {trees_packs(run), self.tree->commit};
    self.objects = &objects;
    if (!stack_volumes(&self, setup_layers, error) ||
        !git_objects_push(&objects, self.workspace, error) || !plan_exchange(&self, error) ||
        (made != NULL && !plan_layers(&self, made, error)))
        return NULL;
    if (made == NULL)
        build_cache_mount(run, command, volumes);
    else if (run->policy->setup.run == NULL)
        volumes_add_downloads(volumes);

    SandboxSettings settings = *command->sandbox;
    if (command->timeout_ms > 0)
        settings.timeout_ms = command->timeout_ms;
    g_auto(KeptBuilds) builds = {0};
    if (runs_tests(command) && settings.keep != NULL && settings.observe) {
        kept_builds_find(&builds, run, installed, made_by_setup(setup_layers, self.workspace));
        watched = (Strings)builds.watched->pdata;
    }
    bool wants_snapshot = command->test_programs != NULL || command->test_writes != NULL;
    g_autofree char *snapshot_folder =
        wants_snapshot && watched == NULL ? scratch_folder("snapshot", NULL) : NULL;
    g_auto(GStrv) changed = snapshot_folder ? snapshot_list_watched(run, self.tree) : NULL;
    self.snapshot_folder = snapshot_folder;
    if (command->finds_leftovers)
        leftovers_collect(volumes);
    g_autoptr(CommandLog) command_log = command_log_new(run);
    SandboxOutcome *outcome =
        run_script(&self, &settings, watched ?: (Strings)changed, command_log, error);
    if (outcome == NULL)
        return NULL;
    settings.timeout_ms = outcome->timeout_ms;
    fill_result(&self, &settings, outcome);
    result->stale =
        stale_copy_describe(&stale_copy, outcome) ?: kept_builds_describe_use(&builds, outcome);
    result->snapshot = snapshot_read(snapshot_folder, self.tree, (Strings)changed, outcome);
    result->is_tidy =
        command->finds_leftovers && settings.observe && !leftovers_exist(volumes, outcome);
    if (made == NULL)
        build_cache_save(run, command, volumes);
    if (command->keeps_build && outcome->left_behind == NULL && outcome->limit == NULL)
        result->build = build_cache_keep(command, volumes);
    bool needs_all = made != NULL || command->collect_changes;
    if (!command_log_record(command_log, command, &self.tree->commit, result, error) ||
        (needs_all && outcome->left_behind != NULL &&
         !fail(error, GATE_ERROR_LIMIT, "%s", outcome->left_behind)))
        return NULL;
    return g_steal_pointer(&result);
}
