#include "stages/tests/analyses/history.h"

#include "stages/tests/classify/renames.h"
#include "stages/tests/run/execute.h"

static Decision *classify(const Suite *suite, TestHistory history, const TestCase *test)
{
    history.test = test;
    history.renamed = history.base_alone != NULL &&
                      scenario_is_on(&history.run->scenario, SIDE_HEAD) &&
                      test_results_match(history.base_alone->results, test) == NULL &&
                      renames_find_origin(suite->plan, test) != NULL;
    if (history.renamed && history.base_together != NULL)
        history.old_failure = renames_find_old_failure(suite->plan, history.run->results,
                                                       history.base_together->results, test);
    const Decision decision = test_classify(&history);
    return g_memdup2(&decision, sizeof decision);
}

static void queue_rerun(Suite *suite, const TestRun *run, Selection *selection, GPtrArray *reruns)
{
    Scenario again = run->scenario;
    again.selection = selection;
    again.attempt = ++suite->attempts;
    g_ptr_array_add(reruns, (void *)suite_queue(suite, again));
}

static void queue_next(Suite *suite, TestHistory *history, const Decision *decision,
                       Selection *alone)
{
    Selection *together = history->run->scenario.selection;
    g_autoptr(Selection) whole = selection_new_whole();
    if (decision->next == NEXT_ALONE) {
        history->base_alone = suite_queue(suite, suite_on_base(suite, alone));
        while (history->alone->len < decision->reruns)
            queue_rerun(suite, history->run, alone, history->alone);
    } else if (decision->next == NEXT_TOGETHER) {
        queue_rerun(suite, history->run, together, history->together);
    } else if (decision->next == NEXT_BASE_TOGETHER) {
        history->base_together = suite_queue(suite, suite_on_base(suite, together));
    } else {
        history->base_whole = suite_queue(suite, suite_on_base(suite, whole));
    }
}

GPtrArray *classify_failures(Suite *suite, const TestRun *run, const GPtrArray *failed,
                             bool is_final, GError **error)
{
    g_autoptr(Selection) alone = suite_narrow(suite, failed, run->scenario.selection);
    g_autoptr(GPtrArray) runs_alone = g_ptr_array_new();
    g_autoptr(GPtrArray) runs_together = g_ptr_array_new();
    /* The failures share their runs. */
    TestHistory history = {.run = run,
                           .retries = suite->settings.retries,
                           .narrowed = !json_equal(alone, run->scenario.selection),
                           .is_final = is_final,
                           .alone = runs_alone,
                           .together = runs_together};
    do {
        g_autoptr(GPtrArray) decisions = g_ptr_array_new_with_free_func(g_free);
        const Decision *open = NULL;
        FOR_EACH(const TestCase, test, failed) {
            Decision *decision = classify(suite, history, test);
            g_ptr_array_add(decisions, decision);
            if (open == NULL && decision->next != NEXT_NONE)
                open = decision;
        }
        if (open == NULL)
            return g_steal_pointer(&decisions);
        queue_next(suite, &history, open, alone);
    } while (suite_run_queued(suite, error));
    return NULL;
}
