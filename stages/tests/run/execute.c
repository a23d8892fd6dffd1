#include "stages/tests/run/execute.h"

#include "gate/base/file.h"
#include "gate/base/parallel.h"
#include "stages/tests/run/test_command.h"
#include "stages/tests/run/time_limit.h"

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
    /* The probes then cost only the changed files' part of a build. */
    prepared->command.keeps_build = suite->plan->head->runner->compiles && suite_is_probed(suite) &&
                                    scenario_is_on(scenario, SIDE_HEAD) && scenario->attempt == 0 &&
                                    json_equal(scenario->selection, suite->shard);
    return true;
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
    g_auto(TestCommand) prepared = {0};
    if (selection_is_empty(selection))
        run->results = test_results_new();
    else if (prepare(&prepared, suite, &run->scenario, selection, &run->error) &&
             (run->command = command_run(suite->run, &prepared.command, &run->error)) != NULL)
        run->results = read_results(suite, run, &prepared, &run->error);
    time_limit_learn(suite, run);
}

/* What the base attempts is compared under the same tests, or under all if those are new. */
static bool compare_sandbox_events(Suite *suite, const TestRun *head, GError **error)
{
    const Scenario on_base = suite_on_base(suite, head->scenario.selection);
    const TestRun *base = suite_find_run(suite, on_base);
    g_autoptr(Selection) same = selection_of(suite, &on_base);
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
