/* `gate/incomplete`, if the run came to its end, and yet skipped every test or kept the rest of the
 * command from counting. */
#include "stages/tests/analyses/analysis.h"

static void report(Suite *suite, const char *what, const char *remedy)
{
    Finding *finding =
        finding_add_incomplete(suite->findings, NULL, "`%s` %s", suite->plan->name, what);
    text_set(&finding->remedy, remedy);
}

static bool judge(Suite *suite, G_GNUC_UNUSED const TestRun *own, G_GNUC_UNUSED GError **error)
{
    const TestRun *head = suite->head;
    if (suite->is_broken || suite->could_not_run || !test_run_is_complete(head))
        return true;
    if (test_run_count(head) == 0 && selection_is_whole(head->scenario.selection) &&
        suite->plan->source_changed && suite->findings->len == 0)
        report(suite, "skips every test, so nothing checked this change",
               "Give the tests what they look for, with `setup` or `sandbox` in `.gate.yml`.");
    if (head->results->counts[OUTCOME_FAILED] > 0 && test_results_find(head->results, "") == NULL &&
        suite->plan->head->has_following_command)
        report(suite, "has a failing test, so what follows it in the command was not judged",
               "Fix the test, or list the commands one by one under `test` in `.gate.yml`.");
    return true;
}

const Analysis analysis_unchecked = {.judge = judge};
