#include "stages/tests/run/execute.h"

#include "checks/tests/checks.h"
#include "gate/base/file.h"
#include "gate/base/parallel.h"
#include "gate/base/scratch.h"
#include "stages/engine/worker.h"
#include "stages/tests/run/time_limit.h"

/* The kernel takes no longer argument than 128 KiB. */
#define INLINE_SCRIPT_LIMIT (100 * KIB)
#define ATTACHMENT_LIMIT (16 * MIB)

const TestRun *suite_find_run(const Suite *suite, Scenario scenario)
{
    FOR_EACH(const TestRun, run, suite->runs) {
        if (scenario_equal(&run->scenario, &scenario))
            return run;
    }
    return NULL;
}

const TestRun *suite_queue(Suite *suite, Scenario scenario)
{
    const TestRun *known = suite_find_run(suite, scenario);
    if (known != NULL)
        return known;
    json_incref(scenario.selection);
    g_ptr_array_add(suite->runs, g_memdup2(&(TestRun){scenario}, sizeof(TestRun)));
    return suite->runs->pdata[suite->runs->len - 1];
}

static const Invocation *invocation_of(const Suite *suite, const Scenario *scenario)
{
    return scenario->tests == SIDE_BASE ? suite->plan->base : suite->plan->head;
}

/* The selection by the names that the scenario's tree has. */
static Selection *selection_of(const Suite *suite, const Scenario *scenario)
{
    const SuitePlan *plan = suite->plan;
    if (!invocation_of(suite, scenario)->selectable && plan->head->selectable)
        return selection_new_whole();
    return selection_translate(scenario->selection,
                               scenario->tests == SIDE_BASE ? plan->to_base : plan->to_head);
}

static char *label_of(const Suite *suite, const Scenario *scenario)
{
    const char *mixed =
        scenario->tests == SIDE_BASE ? " with the old tests" : " with the new tests";
    return g_strconcat(suite->plan->name, scenario->tests != scenario->code ? mixed : "",
                       scenario->code == SIDE_BASE ? " on the base" : "", NULL);
}

/* A Command with what it points to. */
typedef struct {
    Command command;
    char *label, *inputs;
    GString *script;
    GStrv collect;
} Launch;

static void launch_clear(Launch *launch)
{
    g_free(launch->label);
    g_free(launch->inputs);
    if (launch->script != NULL)
        g_string_free(launch->script, true);
    g_strfreev(launch->collect);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launch, launch_clear)

static bool write_input(const Launch *launch, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(launch->inputs, name, NULL);
    return file_write(path, text, strlen(text), error);
}

static bool write_inputs(Launch *launch, const Runner *runner, const Selection *selection,
                         GError **error)
{
    launch->inputs = scratch_folder("tests", error);
    g_autofree char *selected = json_format(selection);
    if (launch->inputs == NULL || !write_input(launch, "selection.json", selected, error))
        return false;
    FOR_EACH_ROW(Reporter, reporter, runner->reporters) {
        if (!write_input(launch, reporter->name, reporter->text, error))
            return false;
    }
    if (launch->script->len <= INLINE_SCRIPT_LIMIT)
        return true;
    bool written = write_input(launch, "script", launch->script->str, error);
    g_string_assign(launch->script, ". \"$GATE_IN/script\"");
    return written;
}

static GStrv files_to_collect(const Suite *suite)
{
    g_autoptr(GStrvBuilder) globs = g_strv_builder_new();
    const char *written[] = {suite->settings.report, suite->settings.coverage};
    for (size_t i = 0; i < G_N_ELEMENTS(written); i++) {
        if (written[i] == NULL)
            continue;
        g_autofree char *path = path_join(suite->plan->dir, written[i]);
        g_autofree char *anchored = g_strconcat("/", path, NULL);
        g_strv_builder_add(globs, anchored);
    }
    return g_strv_builder_end(globs);
}

/* `selection` goes by the names that the scenario's tree has. */
static bool launch_prepare(Launch *launch, const Suite *suite, const Scenario *scenario,
                           const Selection *selection, GError **error)
{
    const Invocation *invocation = invocation_of(suite, scenario);
    launch->label = label_of(suite, scenario);
    launch->collect = files_to_collect(suite);
    launch->script = g_string_new(NULL);
    invocation->runner->write_script(launch->script, invocation, selection);
    g_string_append(launch->script, invocation->after);
    if (!write_inputs(launch, invocation->runner, selection, error))
        return false;
    launch->command = (Command){
        .stage = suite->stage,
        .label = launch->label,
        .side = scenario->code,
        .commit = &scenario->commit,
        .script = launch->script->str,
        .dir = text_equal(suite->plan->dir, ".") ? NULL : suite->plan->dir,
        .inputs = launch->inputs,
        .collect = (Strings)launch->collect,
        .sandbox = &suite->settings.sandbox,
        .timeout_ms = suite->settings.timeout_ms,
        .lowered_timeout_ms = time_limit_of(suite, scenario),
    };
    return true;
}

json_t *suite_describe_output(const Suite *suite, const TestRun *run)
{
    json_t *arguments = json_object();
    json_put_text(arguments, "folder", run->command->folder);
    json_put_text(arguments, "workspace", run->command->workspace);
    json_put_text(arguments, "dir", suite->plan->dir);
    json_put_text(arguments, "commit", run->scenario.commit.hex);
    return arguments;
}

static void attach_reports(const Suite *suite, const TestRun *run, const json_t *facts)
{
    static int attached;
    g_auto(GStrv) reports = json_dup_strings(facts, "reports");
    g_autofree char *label = label_of(suite, &run->scenario);
    g_strcanon(label, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
    FOR_EACH_STRING(path, reports) {
        g_autoptr(Blob) report =
            file_read_beneath(run->command->folder, path, ATTACHMENT_LIMIT, NULL);
        if (report == NULL || text_equal(path, "log"))
            continue;
        g_autofree char *target = g_strdup_printf("test-reports/%02d-%s.report",
                                                  g_atomic_int_add(&attached, 1) + 1, label);
        run_attach(suite->run, target, report->bytes, report->size);
    }
}

static TestResults *read_results(const Suite *suite, const TestRun *run, GError **error)
{
    const Scenario *scenario = &run->scenario;
    const char *coverage = suite->settings.coverage;
    g_autofree char *coverage_path = coverage ? path_join(suite->plan->dir, coverage) : NULL;
    g_autoptr(json_t) arguments = suite_describe_output(suite, run);
    json_object_set_new(arguments, "invocation",
                        invocation_to_json(invocation_of(suite, scenario)));
    json_object_set_new(arguments, "selection", selection_of(suite, scenario));
    json_put_text(arguments, "coverage", coverage_path);
    json_put_strings(arguments, "units", (Strings)suite->plan->units);
    json_put_int(arguments, "status", run->command->exit_status);
    json_put_bool(arguments, "stopped", run->command->limit != NULL);
    json_put_bool(arguments, "collected", suite->settings.report != NULL);
    json_put_bool(arguments, "partial",
                  !json_equal(scenario->selection, suite->shard) &&
                      !selection_is_whole(scenario->selection));
    g_autoptr(json_t) facts = worker_run(suite->run, &check_test_results, arguments, NULL, error);
    if (facts == NULL)
        return NULL;
    attach_reports(suite, run, facts);
    return test_results_from_json(facts,
                                  scenario->tests == SIDE_BASE ? suite->plan->to_head : NULL);
}

typedef struct {
    Suite *suite;
    GPtrArray *runs;
} Batch;

static void execute(size_t index, void *data)
{
    Suite *suite = ((const Batch *)data)->suite;
    TestRun *run = list_at(((const Batch *)data)->runs, index);
    g_autoptr(Selection) selection = selection_of(suite, &run->scenario);
    g_auto(Launch) launch = {0};
    if (selection_is_empty(selection))
        run->results = test_results_new();
    else if (launch_prepare(&launch, suite, &run->scenario, selection, &run->error) &&
             (run->command = command_run(suite->run, &launch.command, &run->error)) != NULL)
        run->results = read_results(suite, run, &run->error);
    time_limit_learn(suite, run);
}

/* What the base attempts is compared under the same tests, or under all if those are new. */
static bool compare_sandbox_events(Suite *suite, const TestRun *head, GError **error)
{
    const Scenario on_base = suite_on_base(suite, head->scenario.selection);
    const TestRun *base = suite_find_run(suite, on_base);
    g_autoptr(Selection) same = selection_of(suite, &on_base);
    g_autoptr(Selection) whole = selection_new_whole();
    g_auto(Launch) launch = {0};
    return launch_prepare(&launch, suite, &on_base, selection_is_empty(same) ? whole : same,
                          error) &&
           command_compare_events(suite->run, head->command, base != NULL ? base->command : NULL,
                                  &launch.command, suite->findings, error);
}

bool suite_run_queued(Suite *suite, GError **error)
{
    g_autoptr(GPtrArray) queued = g_ptr_array_new();
    FOR_EACH(TestRun, run, suite->runs) {
        if (run->results == NULL)
            g_ptr_array_add(queued, run);
    }
    parallel_for(queued->len, suite->run->options.jobs, execute, &(Batch){suite, queued});
    FOR_EACH(TestRun, run, queued) {
        if (run->error != NULL) {
            g_propagate_error(error, g_steal_pointer(&run->error));
            return false;
        }
        if (scenario_is_on(&run->scenario, SIDE_HEAD) && run->command != NULL &&
            !compare_sandbox_events(suite, run, error))
            return false;
    }
    return true;
}

const TestRun *suite_run(Suite *suite, Scenario scenario, GError **error)
{
    const TestRun *run = suite_queue(suite, scenario);
    return suite_run_queued(suite, error) ? run : NULL;
}
