#include "stages/tests/analyses/history.h"

#include "stages/tests/classify/renames.h"
#include "stages/tests/run/execute.h"

enum { SAMPLES_LIMIT = 10, SAMPLING_MS = 60 * 1000 };

/* A rerun that ends well and does not know the test. */
static bool id_varies(const TestHistory *history, const TestCase *test)
{
    const TestRun *rerun = list_at(history->alone, 0);
    return rerun != NULL && *test->name != '\0' && test_run_finished(rerun) &&
           test_results_match(rerun->results, test) == NULL;
}

/* A new or edited test that is flaky needs review anyway. */
static unsigned count_samples(const Suite *suite, const TestHistory *history, const TestCase *test)
{
    const TestRun *rerun = list_at(history->alone, 0);
    if (rerun == NULL || rerun->command == NULL || suite_plan_touches(suite->plan, test) ||
        !scenario_is_on(&history->run->scenario, SIDE_HEAD))
        return 0;
    return CLAMP(SAMPLING_MS / MAX(rerun->command->duration_ms, 1), 1, SAMPLES_LIMIT);
}

static Decision *classify(const Suite *suite, TestHistory history, const TestCase *test)
{
    history.test = test;
    history.id_varies = id_varies(&history, test);
    history.samples = count_samples(suite, &history, test);
    history.renamed = history.base_alone != NULL && !history.id_varies &&
                      scenario_is_on(&history.run->scenario, SIDE_HEAD) &&
                      test_results_match(history.base_alone->results, test) == NULL &&
                      renames_find_origin(suite->plan, test) != NULL;
    if (history.renamed && history.base_together != NULL)
        history.old_failure = renames_find_old_failure(suite->plan, history.run->results,
                                                       history.base_together->results, test);
    const Decision decision = test_classify(&history);
    return g_memdup2(&decision, sizeof decision);
}

static void queue_rerun(Suite *suite, Scenario again, Selection *selection, GPtrArray *reruns)
{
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
            queue_rerun(suite, history->run->scenario, alone, history->alone);
    } else if (decision->next == NEXT_TOGETHER) {
        queue_rerun(suite, history->run->scenario, together, history->together);
    } else if (decision->next == NEXT_BASE_TOGETHER) {
        history->base_together = suite_queue(suite, suite_on_base(suite, together));
    } else if (decision->next == NEXT_BASE_AGAIN) {
        GPtrArray *reruns =
            decision->passes_alone ? history->base_reruns_together : history->base_reruns_alone;
        while (reruns->len < decision->reruns)
            queue_rerun(suite, suite_on_base(suite, alone),
                        decision->passes_alone ? together : alone, reruns);
    } else {
        history->base_whole = suite_queue(suite, suite_on_base(suite, whole));
    }
}

/* A test whose id varies cannot be asked for by name. */
static Selection *narrow_again(const Suite *suite, const TestHistory *history,
                               const GPtrArray *failed)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH(const TestCase, test, failed) {
        const TestCase asked = {test->id, test->unit, id_varies(history, test) ? "" : test->name};
        g_ptr_array_add(wanted, g_memdup2(&asked, sizeof asked));
    }
    return suite_narrow(suite, wanted, history->run->scenario.selection);
}

GPtrArray *classify_failures(Suite *suite, const TestRun *run, const GPtrArray *failed,
                             bool is_final, GError **error)
{
    g_autoptr(Selection) alone = NULL;
    g_autoptr(GPtrArray) runs_alone = g_ptr_array_new();
    g_autoptr(GPtrArray) runs_together = g_ptr_array_new();
    g_autoptr(GPtrArray) base_reruns_alone = g_ptr_array_new();
    g_autoptr(GPtrArray) base_reruns_together = g_ptr_array_new();
    /* The failures share their runs. */
    TestHistory history = {.run = run,
                           .retries = suite->settings.retries,
                           .is_final = is_final,
                           .alone = runs_alone,
                           .together = runs_together,
                           .base_reruns_alone = base_reruns_alone,
                           .base_reruns_together = base_reruns_together};
    for (unsigned round = 0;; round++) {
        /* The first reruns show which ids vary, and may then have to be made anew. */
        g_autoptr(Selection) narrow = round <= 1 ? narrow_again(suite, &history, failed) : NULL;
        if (narrow != NULL && !json_equal(narrow, alone)) {
            json_decref(alone);
            alone = g_steal_pointer(&narrow);
            history.narrowed = !json_equal(alone, run->scenario.selection);
            history.base_alone = NULL;
            g_ptr_array_set_size(runs_alone, 0);
        }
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
        if (!suite_run_queued(suite, error))
            return NULL;
    }
}
