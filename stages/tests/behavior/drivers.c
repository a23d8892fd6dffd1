#include "stages/tests/behavior/drivers.h"

#include "checks/tests/checks.h"
#include "checks/tests/runners/driver_hosts.h"
#include "checks/tests/runners/script.h"
#include "gate/base/clock.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "stages/engine/worker.h"
#include "stages/exec/setup.h"
#include "stages/tests/behavior/planning.h"
#include "stages/tests/run/instrumented.h"

#define CALL_MEMORY_LIMIT (2 * GIB)
enum { SIDES = SIDE_BASE + 1, ENDING_MS = 350 };
/* A worker keeps to its deadline. On a busy machine it may take this long to say what it has found.
 */
enum { LATE_MS = 2000 };

typedef struct {
    const Suite *suite;
    const Invocation *invocation;
    Side side;
    PipeEnds pipes;
    _Atomic guint64 limit_ms;
    GError *error;
} DriverRun;

static bool is_always_wanted(G_GNUC_UNUSED unsigned probe, G_GNUC_UNUSED void *data)
{
    return true;
}

static char *write_stub(const Suite *suite, const DriverHost *host)
{
    const char *start = json_get_bool(suite->behavior, "tests_import") ? host->import : host->require ?: host->import;
    return g_strdup_printf("// @ts-nocheck\n%s\n%s\n", start ?: "", host->stub ?: "");
}

static bool needs_runner(const Suite *suite, const Invocation *invocation)
{
    const GRegex *is_plain = REGEX("\\.[cm]?js$");
    bool needs = !invocation->runner->driver->is_dispensable || invocation->is_plug_and_play ||
                 !regex_finds(is_plain, json_get_text(suite->behavior, "unit")) ||
                 !regex_finds(REGEX("^(true *&& *)*([\\w-]+ +)*\\w+$"), invocation->before) ||
                 arguments_match((Strings)invocation->arguments, REGEX("^--node-arg"));
    FOR_EACH_ITEM(file, json_object_get(suite->behavior, "head"))
        needs |= !regex_finds(is_plain, json_get_text(file, "path"));
    return needs;
}

static bool add_inputs(const DriverRun *self, const Instrumented *tree, const TestCommand *prepared,
                       GError **error)
{
    bool has_runner = needs_runner(self->suite, self->invocation);
    g_autofree char *stub =
        write_stub(self->suite, has_runner ? self->invocation->runner->driver : &driver_host_node);
    const char *runner = has_runner ? prepared->script->str : "node \"$GATE_STUB\"";
    return instrumented_add_inputs(tree, prepared, true, error) &&
           test_command_add_input(prepared, "stub", stub, error) &&
           test_command_add_input(prepared, "runner", runner, error);
}

/* Nothing that the policy grants to tests reaches a generated call, and nothing that one attempts
 * is noted. */
static bool run_command(DriverRun *self, const TestCommand *prepared, const char *stub_path,
                        GError **error)
{
    const Suite *suite = self->suite;
    SandboxSettings sandbox = suite->settings.sandbox;
    sandbox.network = sandbox.ports = sandbox.env = NULL;
    sandbox.observe = false;
    g_autofree char *label = g_strconcat(suite->plan->name, " with generated calls",
                                         self->side == SIDE_BASE ? " on the base" : "", NULL);
    g_autofree char *stub = g_strconcat("GATE_STUB=", stub_path, NULL);
    g_autofree char *memory = g_strdup_printf("GATE_MEMORY=%" G_GUINT64_FORMAT,
                                              MIN(sandbox.memory / 2, CALL_MEMORY_LIMIT));
    Command command = prepared->command;
    command.label = label;
    command.script = INSTRUMENTED_START ". \"$GATE_IN/" DRIVER_SCRIPT "\"";
    command.env = STRINGS("GATE_MUTANT=0", stub, memory);
    command.collect = NULL;
    command.sandbox = &sandbox;
    command.lowered_timeout_ms = &self->limit_ms;
    command.pipes = &self->pipes;
    command.is_on_the_side = self->side == SIDE_BASE;
    g_autoptr(CommandResult) result = command_run(suite->run, &command, error);
    return result != NULL;
}

static bool run_driver(DriverRun *self, GError **error)
{
    const Suite *suite = self->suite;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_auto(Instrumented) tree = {0};
    if (!probed_files_decode(
            json_object_get(suite->behavior, self->side == SIDE_HEAD ? "head" : "base"), files,
            error) ||
        !instrumented_make(&tree, suite, self->side, files, is_always_wanted, NULL, error))
        return false;
    const char *unit = self->invocation->runner->driver->stub != NULL
                           ? json_get_text(suite->behavior, "unit")
                           : "";
    g_autoptr(Selection) selection = selection_new_empty();
    if (*unit != '\0')
        selection_add(selection, unit, NULL);
    json_object_update_new(selection, json_pack("{sb sb}", "mutants", true, "drives", true));
    const Scenario scenario = {tree.commit, self->side, self->side, selection};
    g_auto(TestCommand) prepared = {0};
    return test_command_prepare(&prepared, suite, &scenario, self->invocation, selection, error) &&
           add_inputs(self, &tree, &prepared, error) && run_command(self, &prepared, unit, error);
}

static void *keep_driver(void *data)
{
    DriverRun *self = data;
    run_driver(self, &self->error);
    pipe_ends_close(&self->pipes);
    return NULL;
}

static json_t *write_arguments(const Suite *suite, gint64 deadline)
{
    json_t *arguments = suite_describe_source(suite);
    FOR_EACH_STRING(key, STRINGS("calls", "changed_tests", "tests_import"))
        json_object_set(arguments, key, json_object_get(suite->behavior, key));
    json_object_set(arguments, "plan", json_object_get(suite->behavior, "search"));
    json_object_set_new(arguments, "kept", behavior_list_kept(suite->run));
    g_autofree char *test_path =
        path_join(suite->plan->dir, json_get_text(suite->behavior, "unit"));
    json_put_text(arguments, "test_path", test_path);
    json_put_text(arguments, "runner", suite->plan->head->runner->name);
    json_put_text(arguments, "seed", suite->run->options.seed);
    json_put_int(arguments, "deadline", deadline - ENDING_MS);
    return arguments;
}

/* Nothing else may have needed the base's `setup` yet. */
static bool is_set_up_in_time(Run *run, gint64 deadline, GError **error)
{
    SetupLayers setup;
    if (clock_ms() < deadline)
        setup_limit_time(run, deadline - clock_ms() + 1);
    g_autoptr(GError) why = NULL;
    bool is_set_up = clock_ms() < deadline && setup_layers_for(run, SIDE_BASE, &setup, &why);
    if (clock_ms() >= deadline)
        return fail(error, GATE_ERROR_LIMIT, "there is no time left");
    return is_set_up || fail_with(error, &why);
}

json_t *behavior_search(const Suite *suite, gint64 deadline, GError **error)
{
    if (!is_set_up_in_time(suite->run, deadline - ENDING_MS, error))
        return NULL;
    g_autoptr(Invocation) invocation =
        invocation_from_json(json_object_get(suite->behavior, "invocation"), error);
    DriverRun runs[SIDES];
    PipeEnds ours[SIDES] = {NO_PIPE_ENDS, NO_PIPE_ENDS};
    GThread *threads[SIDES] = {0};
    bool can_run = invocation != NULL;
    for (int side = 0; side < SIDES; side++) {
        runs[side] = (DriverRun){suite, invocation, side, NO_PIPE_ENDS};
        can_run = can_run && pipe_ends_open(&ours[side], &runs[side].pipes, error);
        threads[side] = can_run ? g_thread_new("driver", keep_driver, &runs[side]) : NULL;
    }
    gint64 start = clock_ms();
    g_autoptr(json_t) arguments = write_arguments(suite, deadline);
    const WorkerJob job = {&check_behavior_search, arguments, deadline + LATE_MS, ours, SIDES};
    json_t *facts = can_run ? worker_run_job(suite->run, &job, NULL, error) : NULL;
    for (int side = 0; side < SIDES; side++) {
        /* The end of its input ends it, unless a call has taken over. */
        pipe_ends_close(&ours[side]);
        runs[side].limit_ms = clock_ms() - start + ENDING_MS;
    }
    for (int side = 0; side < SIDES; side++) {
        g_clear_pointer(&threads[side], g_thread_join);
        pipe_ends_close(&runs[side].pipes);
        if (runs[side].error != NULL && facts != NULL) {
            json_decref(g_steal_pointer(&facts));
            fail_with(error, &runs[side].error);
        }
        g_clear_error(&runs[side].error);
    }
    return facts;
}
