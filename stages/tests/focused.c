/* The tests most likely to fail run first, so that a broken change is told so early. */
#include "stages/engine/stage.h"
#include "stages/tests/completeness.h"
#include "stages/tests/failures.h"
#include "stages/tests/proof.h"
#include "stages/tests/session.h"

/* If the chosen units are all that there are, one run serves both stages. */
static bool focus_is_everything(const Suite *suite)
{
    g_auto(GStrv) chosen = selection_units(suite->focus);
    return g_strv_length(chosen) == json_array_size(json_object_get(suite->plan, "units"));
}

static bool run_chosen_tests(Suite *suite, GError **error)
{
    if (selection_is_empty(suite->focus))
        return true;
    const Trial *head =
        trial_queue(suite, TREE_HEAD, focus_is_everything(suite) ? suite->share : suite->focus);
    const Trial *proof = proof_queue(suite, suite->edited);
    if (!trials_run(suite, error))
        return false;
    suite->outcome = head;
    proof_judge(proof, head);
    /* Part of a suite may fail for want of the rest, so what is in doubt is left to the whole. */
    if (suite->run->options.selected[STAGE_BROAD] && trial_limit(head) == NULL)
        return failures_judge(head, BLAME_QUICKLY, error);
    return failures_judge(head, BLAME_THOROUGHLY, error) && completeness_judge(head, error);
}

static bool execute(Run *run, StageResult *result, GError **error)
{
    return session_run_stage(run, run_chosen_tests, result, error);
}

const Stage stage_focused = {.id = STAGE_FOCUSED, .execute = execute};
