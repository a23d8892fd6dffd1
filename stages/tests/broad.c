/* The whole suite, beside the base's version of it where the change edits tests. */
#include "checks/tests/checks.h"
#include "stages/engine/stage.h"
#include "stages/engine/worker.h"
#include "stages/tests/completeness.h"
#include "stages/tests/failures.h"
#include "stages/tests/proof.h"
#include "stages/tests/session.h"
#include "stages/tests/weakening.h"

static void judge_coverage(Suite *suite, const Trial *head)
{
    if (suite->settings.coverage == NULL || head->command == NULL || !completeness_is_sure(head) ||
        suite->is_broken || suite->could_not_run)
        return;
    g_autofree char *file = path_join(suite->dir, suite->settings.coverage);
    g_autoptr(json_t) arguments = trial_arguments(head);
    json_put_text(arguments, "file", file);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) facts =
        worker_run(suite->run, &check_test_coverage, arguments, suite->findings, &error);
    if (facts != NULL) {
        suite->uncovered = json_incref(json_object_get(facts, "uncovered"));
        return;
    }
    Finding *finding = finding_add_incomplete(
        suite->findings, NULL, "The coverage of `%s` is unknown: %s", suite->name, error->message);
    text_set(&finding->remedy,
             "Have the command write that file, or mend `coverage` in `.gate.yml`.");
}

static bool run_all_tests(Suite *suite, GError **error)
{
    /* What ran into a limit among a few tests would only do so again. */
    if (selection_is_empty(suite->share) || suite->could_not_run)
        return true;
    const Trial *head = trial_share(suite, TREE_HEAD, suite->share);
    const Trial *old = losses_queue(suite);
    const Trial *proof = proof_queue(suite, suite->edits_units ? suite->edited : suite->share);
    if (!trials_run(suite, error))
        return false;
    suite->outcome = head;
    proof_judge(proof, head);
    if (!failures_judge(head, BLAME_THOROUGHLY, error) || !completeness_judge(head, error))
        return false;
    if (!suite->could_not_run && !losses_judge(old, head, error))
        return false;
    completeness_judge_gaps(head);
    judge_coverage(suite, head);
    return true;
}

static bool execute(Run *run, StageResult *result, GError **error)
{
    return session_run_stage(run, run_all_tests, result, error);
}

const Stage stage_broad = {.id = STAGE_BROAD, .execute = execute};
