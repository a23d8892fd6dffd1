#include "stages/exec/installs.h"

#include "checks/setup/checks.h"
#include "gate/base/embed.h"
#include "gate/base/file.h"
#include "gate/base/formats/json_decode.h"
#include "gate/base/path.h"
#include "gate/base/scratch.h"
#include "stages/engine/worker.h"
#include "stages/exec/execution.h"
#include "stages/exec/installed.h"
#include "stages/exec/trees.h"

EMBED(install_functions, "checks/setup/installers/scripts/install.sh");
EMBED(install_python_probe, "checks/setup/installers/scripts/installed.py");
EMBED(install_gradle_task, "checks/setup/installers/scripts/fetch.gradle");

typedef struct {
    GMutex lock;
    json_t *facts;
    GPtrArray *planned, *pending;
    GError *error;
} Installs;

static void planned_install_free(void *data)
{
    PlannedInstall *install = data;
    g_strfreev(install->results);
    g_strfreev(install->env);
    g_strfreev(install->tools);
    g_strfreev(install->runners);
    g_strfreev(install->registries);
    g_free(install->tool_command);
    g_free(install->tool_script);
    g_free(install);
}

static void *installs_create(G_GNUC_UNUSED Run *run)
{
    return g_new0(Installs, 1);
}

static void installs_destroy(void *data)
{
    Installs *installs = data;
    g_clear_pointer(&installs->pending, g_ptr_array_unref);
    g_clear_pointer(&installs->planned, g_ptr_array_unref);
    json_decref(installs->facts);
    g_clear_error(&installs->error);
    g_free(installs);
}

static const RunState installs_state = {installs_create, installs_destroy};

static bool decode_scripts(const json_t *json, InstallScripts *scripts, GError **error)
{
    return json_decode(json, error, JSON_TEXT("command", &scripts->command),
                       JSON_TEXT("script", &scripts->script),
                       JSON_OPTIONAL_TEXT("lenient", &scripts->lenient));
}

static bool decode(json_t *json, void *item, GError **error)
{
    PlannedInstall *install = item;
    json_t *head = NULL;
    json_t *base = NULL;
    const char *manager = NULL;
    return json_decode(
               json, error, JSON_TEXT("manager", &manager), JSON_TEXT("dir", &install->dir),
               JSON_MAP("head", &head), JSON_MAP("base", &base),
               JSON_OPTIONAL_TEXT("probe", &install->probe),
               JSON_TEXTS("results", &install->results), JSON_TEXTS("env", &install->env),
               JSON_TEXTS("tools", &install->tools), JSON_TEXTS("runners", &install->runners),
               JSON_TEXTS("registries", &install->registries),
               JSON_BOOL("replaces_usual", &install->replaces_usual),
               JSON_BOOL("is_empty", &install->is_empty), JSON_BOOL("is_below", &install->is_below),
               JSON_BOOL("is_certain", &install->is_certain),
               JSON_BOOL("is_altered", &install->is_altered)) &&
           decode_scripts(head, &install->of[SIDE_HEAD], error) &&
           decode_scripts(base, &install->of[SIDE_BASE], error) &&
           ((install->manager = manager_of_program(manager)) != NULL ||
            fail(error, GATE_ERROR_INPUT, "the plan for `setup` names an unknown manager"));
}

static bool is_empty_list(const GPtrArray *list)
{
    return list != NULL && list->len == 0;
}

static bool plan(Run *run, Installs *installs, GError **error)
{
    const Policy *policy = run->policy;
    const bool *selected = run->options.selected;
    bool wants_tests = selected[STAGE_FOCUSED] || selected[STAGE_BROAD];
    bool everything = run->options.sets_up_everything || (!wants_tests && !selected[STAGE_LINT]) ||
                      policy->setup.install == INSTALL_ALWAYS;
    installs->planned = g_ptr_array_new_with_free_func(planned_install_free);
    bool for_linters = (everything || selected[STAGE_LINT]) && !is_empty_list(policy->lint);
    bool for_tests = everything || (wants_tests && !is_empty_list(policy->test));
    if (!setup_installs_by_itself(&policy->setup) || (!for_linters && !for_tests) ||
        (run->change->files->len == 0 && !run->options.sets_up_everything))
        return true;
    g_autoptr(json_t) arguments = json_object();
    json_put_bool(arguments, "everything", everything);
    json_put_bool(arguments, "lint", for_linters);
    if (for_tests) {
        ObjectId tested = {0};
        if (!run_tested_commit(run, &tested, error))
            return false;
        json_put_text(arguments, "tested", tested.hex);
    }
    installs->facts = worker_run(run, &check_setup_plan, arguments, NULL, error);
    return installs->facts != NULL &&
           json_decode_list(json_object_get(installs->facts, "installs"), decode,
                            sizeof(PlannedInstall), installs->planned, error);
}

void installs_plan(Run *run)
{
    Installs *installs = run_state(run, &installs_state);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&installs->lock);
    if (installs->planned == NULL)
        plan(run, installs, &installs->error);
}

static void append_call(GString *script, const char *function, const PlannedInstall *install,
                        Strings arguments)
{
    g_string_append_printf(script, "%s %u", function, install->number);
    FOR_EACH_STRING(argument, arguments) {
        g_autofree char *quoted = g_shell_quote(argument);
        g_string_append_printf(script, " %s", quoted);
    }
    g_string_append_c(script, '\n');
}

static char *write_inputs(const GString *calls, GError **error)
{
    g_autofree char *folder = scratch_folder("installs", error);
    g_autofree char *script =
        g_strconcat("(\n. \"$GATE_IN/install.sh\"\n", calls->str, ":\n)\n", NULL);
    const char *files[][2] = {{"installs", script},
                              {"install.sh", install_functions},
                              {"installed.py", install_python_probe},
                              {"fetch.gradle", install_gradle_task}};
    for (size_t i = 0; folder != NULL && i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i][0], NULL);
        if (!file_write(path, files[i][1], strlen(files[i][1]), error))
            return NULL;
    }
    return g_steal_pointer(&folder);
}

char *installs_write_inputs(const GPtrArray *installs, Side side, GError **error)
{
    g_autoptr(GString) calls = g_string_new(NULL);
    FOR_EACH(const PlannedInstall, install, installs) {
        const InstallScripts *scripts = &install->of[side];
        append_call(calls, "attempt", install,
                    STRINGS(install->dir, install->results[0] ?: "", scripts->script,
                            scripts->lenient ?: ""));
    }
    return write_inputs(calls, error);
}

InstallOutcome install_outcome(const PlannedInstall *install, const CommandResult *result)
{
    g_autofree char *done = g_strdup_printf("out/%u-installed", install->number);
    g_autofree char *lenient = g_strdup_printf("out/%u-leniently", install->number);
    return path_exists(result->folder, done)      ? INSTALL_DONE
           : path_exists(result->folder, lenient) ? INSTALL_LENIENT
                                                  : INSTALL_FAILED;
}

char *install_title(const PlannedInstall *install)
{
    enum { COMMAND_SHOWN = 80 };
    g_autofree char *command = text_clip(install->of[SIDE_HEAD].command, COMMAND_SHOWN);
    return text_equal(install->dir, ".") ? g_strdup_printf("`%s`", command)
                                         : g_strdup_printf("`%s` in `%s`", command, install->dir);
}

/* What only the head tracks is the change's word that the packages are there. */
static bool is_in_checkout(const PlannedInstall *install, const char *top, const GPtrArray *kept,
                           const Checkout *head, const Checkout *base)
{
    FOR_EACH_STRING(result, install->results) {
        g_autofree char *path = path_join(install->dir, result);
        if (checkout_has(base, path) && !string_map_has(base->files, path))
            return true;
        FOR_EACH(const char, folder, kept) {
            if (path_within(path, folder) && path_exists(top, path) && !checkout_has(head, path))
                return true;
        }
    }
    return false;
}

/* An image has its own programs, which only the sandbox can see. */
static GStrv find_missing(const Run *run, const PlannedInstall *install, GStrv programs)
{
    g_autoptr(GStrvBuilder) missing = g_strv_builder_new();
    FOR_EACH_STRING(program, run->policy->sandbox.image == NULL ? programs : NULL) {
        g_autofree char *path =
            installed_find_program(view_checkout(run->view), install->dir, program);
        if (path == NULL)
            g_strv_builder_add(missing, program);
    }
    return g_strv_builder_end(missing);
}

/* Turns an install whose packages are there into one of the tools that are not. */
static bool narrow_to_tools(const Run *run, PlannedInstall *install)
{
    g_auto(GStrv) missing = find_missing(run, install, install->tools);
    if (missing[0] == NULL)
        return false;
    g_autofree char *names = g_strjoinv(" ", missing);
    install->tool_command = g_strconcat(manager_pip.programs[0], " install ", names, NULL);
    install->tool_script = g_strjoin(" ", install->manager->source->install_tools, names, NULL);
    install->of[SIDE_HEAD] = install->of[SIDE_BASE] =
        (InstallScripts){install->tool_command, install->tool_script};
    install->is_certain = install->is_altered = false;
    g_strfreev(install->results);
    install->results = g_new0(char *, 1);
    return true;
}

static CommandResult *run_probes(Run *run, const GString *calls, const Checkout *head,
                                 GError **error)
{
    g_autofree char *inputs = write_inputs(calls, error);
    const Command command = {STAGE_SETUP,      "look for installed packages",
                             SIDE_HEAD,        .script = INSTALLS_SCRIPT,
                             .inputs = inputs, .sandbox = &run->policy->sandbox};
    return inputs != NULL ? execution_run(run, &command, &(SetupLayers){head}, NULL, NULL, error)
                          : NULL;
}

static bool find_pending(Run *run, Installs *installs, GError **error)
{
    installs->pending = g_ptr_array_new();
    if (installs->planned->len == 0)
        return true;
    const Checkout *head = trees_of_side(run, SIDE_HEAD, error);
    const Checkout *base = head != NULL ? trees_of_side(run, SIDE_BASE, error) : NULL;
    if (base == NULL)
        return false;
    const char *top = view_checkout(run->view);
    g_autoptr(GPtrArray) kept =
        top != NULL ? installed_find(top, run->policy->sandbox.keep, head, base) : NULL;
    g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) calls = g_string_new(NULL);
    for (unsigned i = 0; i < installs->planned->len; i++) {
        PlannedInstall *install = installs->planned->pdata[i];
        install->number = i;
        g_auto(GStrv) missing = find_missing(run, install, install->runners);
        if (is_in_checkout(install, top, kept, head, base) ||
            (missing[0] == NULL && install->is_empty))
            g_hash_table_add(present, install);
        else if (missing[0] == NULL && install->probe != NULL)
            append_call(calls, install->is_altered ? "GATE_ALTERED=1 probe" : "probe", install,
                        STRINGS(install->dir, install->probe));
    }
    g_autoptr(CommandResult) probed = calls->len > 0 ? run_probes(run, calls, head, error) : NULL;
    if (calls->len > 0 && probed == NULL)
        return false;
    FOR_EACH(PlannedInstall, install, installs->planned) {
        bool is_there = g_hash_table_contains(present, install) ||
                        (probed != NULL && install_outcome(install, probed) == INSTALL_DONE);
        if (!is_there || narrow_to_tools(run, install))
            g_ptr_array_add(installs->pending, install);
    }
    return true;
}

const GPtrArray *installs_pending(Run *run, GError **error)
{
    installs_plan(run);
    Installs *installs = run_state(run, &installs_state);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&installs->lock);
    if (installs->pending == NULL && installs->error == NULL)
        find_pending(run, installs, &installs->error);
    if (installs->error == NULL)
        return installs->pending;
    g_propagate_error(error, g_error_copy(installs->error));
    return NULL;
}
