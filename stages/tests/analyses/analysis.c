#include "stages/tests/analyses/analysis.h"

extern const Analysis analysis_failures, analysis_completeness, analysis_weakening, analysis_proof,
    analysis_unchecked, analysis_coverage, analysis_retried, analysis_not_run, analysis_strength,
    analysis_recording, analysis_behavior;

const Analysis *const analyses[] = {
    &analysis_failures,  &analysis_retried,  &analysis_completeness, &analysis_weakening,
    &analysis_unchecked, &analysis_coverage, &analysis_not_run,      &analysis_recording,
    &analysis_strength,  &analysis_proof,    &analysis_behavior,     NULL,
};

static bool takes_part(const Analysis *analysis, const Suite *suite)
{
    return suite->stage == STAGE_BROAD || analysis->in_focused_stage;
}

static bool queue_and_judge(Suite *suite, Selection *selection, GError **error)
{
    const TestRun *head =
        suite_queue(suite, suite_scenario(suite, SIDE_HEAD, SIDE_HEAD, selection));
    const TestRun *own[G_N_ELEMENTS(analyses)] = {0};
    for (size_t i = 0; analyses[i] != NULL; i++) {
        if (takes_part(analyses[i], suite) && analyses[i]->queue != NULL)
            own[i] = analyses[i]->queue(suite);
    }
    if (!suite_run_queued(suite, error))
        return false;
    suite->head = head;
    for (size_t i = 0; analyses[i] != NULL; i++) {
        if (takes_part(analyses[i], suite) && analyses[i]->judge != NULL &&
            !analyses[i]->judge(suite, own[i], error))
            return false;
    }
    return true;
}

bool analyses_run(Suite *suite, Selection *selection, GError **error)
{
    bool judged = queue_and_judge(suite, selection, error);
    FOR_EACH_ANALYSIS(analysis) {
        if (analysis->release != NULL)
            analysis->release(suite);
    }
    return judged;
}
