#include "stages/tests/run/execute.h"

#include "gate/base/file.h"
#include "gate/base/parallel.h"
#include "stages/exec/snapshot.h"
#include "stages/tests/run/carry_over.h"
#include "stages/tests/run/incremental.h"
#include "stages/tests/run/test_command.h"
#include "stages/tests/run/time_limit.h"

#define ATTACHMENT_LIMIT (16 * MIB)
#define INCREMENTAL_LABEL ", built incrementally"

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
static Selection *selection_of(const Suite *suite, const Scenario *scenario,
                               const Selection *wanted)
{
    const SuitePlan *plan = suite->plan;
    if (!invocation_of(suite, scenario)->selectable && plan->head->selectable)
        return selection_new_whole();
    return selection_translate(wanted,
                               scenario->tests == SIDE_BASE ? plan->to_base : plan->to_head);
}

static void attach_reports(const Suite *suite, const TestRun *run, const TestCommand *prepared,
                           const json_t *facts)
{
    static int attached;
    g_auto(GStrv) reports = json_dup_strings(facts, "reports");
    g_autofree char *label = g_strdup(prepared->label);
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

static TestResults *read_results(const Suite *suite, const TestRun *run,
                                 const TestCommand *prepared, GError **error)
{
    const Scenario *scenario = &run->scenario;
    bool is_partial =
        !json_equal(scenario->selection, suite->shard) && !selection_is_whole(scenario->selection);
    g_autoptr(json_t) facts = test_command_read(prepared, suite, run->command, is_partial, error);
    if (facts == NULL)
        return NULL;
    attach_reports(suite, run, prepared, facts);
    return test_results_from_json(facts,
                                  scenario->tests == SIDE_BASE ? suite->plan->to_head : NULL);
}

/* `selection` goes by the names that the scenario's tree has. */
static bool prepare(TestCommand *prepared, const Suite *suite, const Scenario *scenario,
                    Selection *selection, GError **error)
{
    if (!test_command_prepare(prepared, suite, scenario, invocation_of(suite, scenario), selection,
                              error))
        return false;
    prepared->command.lowered_timeout_ms = time_limit_of(suite, scenario);
    return true;
}

/* Asks a run for what later ones can use. */
static void plan_leavings(Command *command, const Suite *suite, const Scenario *scenario)
{
    const Runner *runner = suite->plan->head->runner;
    command->finds_leftovers =
        carry_over_applies(suite) && scenario->code == SIDE_HEAD && scenario->attempt == 0;
    if (incremental_wants_snapshot(suite, scenario)) {
        command->test_programs = runner->products->test_programs;
        command->test_writes = runner->products->test_writes;
        return;
    }
    /* The probes then cost only the changed files' part of a build. */
    command->keeps_build = runner->compiles && suite_is_probed(suite) &&
                           scenario_is_on(scenario, SIDE_HEAD) && scenario->attempt == 0 &&
                           json_equal(scenario->selection, suite->shard);
}

/* `wanted` goes by the head's names. `build` may be NULL. */
static void run_tests(const Suite *suite, TestRun *run, const Selection *wanted, GTree *build)
{
    g_autoptr(Selection) selection = selection_of(suite, &run->scenario, wanted);
    g_auto(TestCommand) prepared = {0};
    if (selection_is_empty(selection)) {
        run->results = test_results_new();
        return;
    }
    if (!prepare(&prepared, suite, &run->scenario, selection, &run->error))
        return;
    plan_leavings(&prepared.command, suite, &run->scenario);
    g_autofree char *label = g_strconcat(prepared.label, build ? INCREMENTAL_LABEL : "", NULL);
    prepared.command.label = label;
    prepared.command.build = build;
    if (build != NULL && suite->plan->head->runner->products->prelude != NULL)
        prepared.command.script =
            g_string_prepend(prepared.script, suite->plan->head->runner->products->prelude)->str;
    if ((run->command = command_run(suite->run, &prepared.command, &run->error)) != NULL)
        run->results = read_results(suite, run, &prepared, &run->error);
}

static void refuse_shortcut(TestRun *run)
{
    g_clear_pointer(&run->command, command_result_free);
    g_clear_pointer(&run->results, test_results_free);
    run->shortcut = SHORTCUT_REFUSED;
    run->saved_ms = 0;
}

static bool run_incrementally(const Suite *suite, TestRun *run)
{
    const Scenario *scenario = &run->scenario;
    g_autoptr(GTree) build = incremental_may_serve(suite, scenario)
                                 ? incremental_start(suite, &scenario->commit, scenario->code)
                                 : NULL;
    if (build == NULL)
        return false;
    /* Unless these prove the fix, all run again. */
    g_autoptr(Selection) wanted =
        scenario->code == SIDE_BASE
            ? suite_narrow_to_touched(suite, suite->built, scenario->selection)
            : json_incref(scenario->selection);
    run->shortcut = SHORTCUT_INCREMENTAL;
    run->saved_ms = suite->built->command->snapshot->duration_ms;
    run_tests(suite, run, wanted, build);
    return true;
}

static bool run_rest(const Suite *suite, TestRun *run)
{
    g_autoptr(Selection) rest = carry_over_rest(suite, &run->scenario);
    if (rest == NULL)
        return false;
    run_tests(suite, run, rest, NULL);
    if (run->error != NULL || carry_over_complete(suite, run, rest))
        return true;
    refuse_shortcut(run);
    return false;
}

typedef struct {
    Suite *suite;
    GPtrArray *runs;
} Batch;

static void execute(size_t index, void *data)
{
    Suite *suite = ((const Batch *)data)->suite;
    TestRun *run = list_at(((const Batch *)data)->runs, index);
    if (run->shortcut == SHORTCUT_REFUSED ||
        !(run_incrementally(suite, run) || run_rest(suite, run)))
        run_tests(suite, run, run->scenario.selection, NULL);
    time_limit_learn(suite, run);
}

/* Side by side, each would compile everything. */
static bool gains_from(const Suite *suite, const TestRun *run, const TestRun *head)
{
    if (head == NULL || run->scenario.code == run->scenario.tests || run->scenario.attempt > 0)
        return false;
    return suite->plan->head->runner->isolates_units != NULL ||
           (incremental_wants_snapshot(suite, &head->scenario) &&
            incremental_may_serve(suite, &run->scenario));
}

static GPtrArray *list_ready(const Suite *suite, const GPtrArray *queued)
{
    GPtrArray *ready = g_ptr_array_new();
    const TestRun *head = NULL;
    FOR_EACH(TestRun, run, queued) {
        if (run->results != NULL || gains_from(suite, run, head))
            continue;
        g_ptr_array_add(ready, run);
        if (scenario_is_on(&run->scenario, SIDE_HEAD) && run->scenario.attempt == 0)
            head = run;
    }
    return ready;
}

static bool run_batch(Suite *suite, GPtrArray *runs, GError **error)
{
    parallel_for(runs->len, suite->run->options.jobs, execute, &(Batch){suite, runs});
    FOR_EACH(TestRun, run, runs) {
        if (run->error != NULL) {
            g_propagate_error(error, g_steal_pointer(&run->error));
            return false;
        }
        if (run->command != NULL && run->command->snapshot != NULL)
            suite->built = run;
    }
    /* In the order of the queue, so the head's run is settled before others are held against it. */
    FOR_EACH(TestRun, run, runs) {
        if (run->shortcut == SHORTCUT_INCREMENTAL && !incremental_is_as_expected(suite, run))
            refuse_shortcut(run);
    }
    return true;
}

/* What the base attempts is compared under the same tests, or under all if those are new. */
static bool compare_sandbox_events(Suite *suite, const TestRun *head, GError **error)
{
    const Scenario on_base = suite_on_base(suite, head->scenario.selection);
    const TestRun *base = suite_find_run(suite, on_base);
    g_autoptr(Selection) same = selection_of(suite, &on_base, on_base.selection);
    g_autoptr(Selection) whole = selection_new_whole();
    g_auto(TestCommand) prepared = {0};
    return prepare(&prepared, suite, &on_base, selection_is_empty(same) ? whole : same, error) &&
           command_compare_events(suite->run, head->command, base != NULL ? base->command : NULL,
                                  &prepared.command, suite->findings, error);
}

bool suite_run_queued(Suite *suite, GError **error)
{
    g_autoptr(GPtrArray) queued = g_ptr_array_new();
    FOR_EACH(TestRun, run, suite->runs) {
        if (run->results == NULL)
            g_ptr_array_add(queued, run);
    }
    for (bool has_run = true; has_run;) {
        g_autoptr(GPtrArray) ready = list_ready(suite, queued);
        if (!run_batch(suite, ready, error))
            return false;
        has_run = ready->len > 0;
    }
    FOR_EACH(const TestRun, run, queued) {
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
