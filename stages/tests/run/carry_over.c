#include "stages/tests/run/carry_over.h"

#include "checks/tests/runners/invocation.h"
#include "stages/tests/run/execute.h"

bool carry_over_applies(const Suite *suite)
{
    const SuitePlan *plan = suite->plan;
    const SandboxSettings *sandbox = &suite->settings.sandbox;
    const Runner *runner = plan->head->runner;
    /* Tests can also meet in a service. */
    return runner->isolates_units != NULL && runner->isolates_units(plan->head) &&
           invocations_run_alike(plan->head, plan->base) && plan->head->selectable &&
           selection_excludes(suite->shard) && strings_empty(sandbox->ports) &&
           strings_empty(sandbox->network);
}

static bool is_usable(const TestRun *run)
{
    return run->command == NULL || (run->command->is_tidy && test_run_finished(run) &&
                                    !run->results->suspect && !test_results_find(run->results, ""));
}

static const TestRun *find_earlier(const Suite *suite, const Scenario *scenario)
{
    if (!carry_over_applies(suite) || scenario->code != SIDE_HEAD || scenario->attempt > 0 ||
        !json_equal(scenario->selection, suite->shard))
        return NULL;
    const TestRun *run =
        scenario->tests == SIDE_HEAD
            ? suite->focused
            : suite_find_run(suite, suite_scenario(suite, SIDE_HEAD, SIDE_HEAD, suite->shard));
    return run != NULL && run->results != NULL && run->command != NULL && is_usable(run) &&
                   run->command->exit_status == 0 && run->results->counts[OUTCOME_FAILED] == 0
               ? run
               : NULL;
}

static Selection *leave_out_focused(const Suite *suite, const TestRun *focused)
{
    g_autoptr(Selection) rest = json_deep_copy(suite->shard);
    g_auto(GStrv) done = selection_units(focused->scenario.selection);
    FOR_EACH_STRING(unit, done)
        selection_add(rest, unit, NULL);
    FOR_EACH_STRING(unit, suite->plan->units) {
        if (selection_includes(rest, unit) && json_object_get(suite->plan->to_head, unit) == NULL)
            return g_steal_pointer(&rest);
    }
    return NULL;
}

/* A helper or a data file may serve any unit; a test file is part of its own alone. */
static Selection *choose_edited(const Suite *suite)
{
    const SuitePlan *plan = suite->plan;
    g_autoptr(Selection) rest = selection_new_empty();
    FOR_EACH(const OverlayFile, entry, plan->old_tests) {
        const char *path = path_below(plan->dir, entry->file.path);
        g_autofree char *unit = path != NULL ? g_path_get_dirname(path) : NULL;
        if (!strings_contain((Strings)plan->units, unit) ||
            !selection_includes(suite->shard, unit) ||
            !plan->base->runner->runs_file(plan->base, path))
            return NULL;
        selection_add(rest, unit, NULL);
    }
    return g_steal_pointer(&rest);
}

Selection *carry_over_rest(const Suite *suite, const Scenario *scenario)
{
    const TestRun *earlier = find_earlier(suite, scenario);
    if (earlier == NULL)
        return NULL;
    return scenario->tests == SIDE_HEAD ? leave_out_focused(suite, earlier) : choose_edited(suite);
}

bool carry_over_complete(const Suite *suite, TestRun *run, const Selection *rest)
{
    if (!is_usable(run))
        return false;
    FOR_EACH(const TestCase, test, run->results->cases) {
        if (!selection_includes(rest, test->unit))
            return false;
    }
    const TestRun *earlier = find_earlier(suite, &run->scenario);
    FOR_EACH(const TestCase, test, earlier->results->cases) {
        if (!selection_includes(rest, test->unit))
            test_results_add(run->results, test->unit, test->name, test->outcome, NULL)->retried =
                test->retried;
    }
    run->saved_ms = test_run_duration_ms(earlier);
    return true;
}
