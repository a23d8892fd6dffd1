/* `gate/incomplete`, if the run came to its end, and yet skipped every test, or had a failure
 * that kept something else from counting. */
#include "stages/tests/analyses/analysis.h"

static const struct {
    const char *what, *remedy;
} hidden[HIDDEN_COUNT] = {
    [HIDDEN_TESTS] = {"has a failing test, and may have stopped there",
                      "Fix the test, or have the command in `.gate.yml` go on after a failure."},
    [HIDDEN_COMMAND] = {"has a failing test, so what follows it in the command was not judged",
                        "Fix the test, or list the commands one by one under `test` in "
                        "`.gate.yml`."},
    [HIDDEN_STEPS] = {"has a failing test, so any later steps of its script were not judged",
                      "Fix the test, or name the test runner itself under `test` in `.gate.yml`."},
    [HIDDEN_COVERAGE] = {"has a failing test, so its coverage threshold was not checked",
                         "Fix the test, or add `--coverage.reportOnFailure` to the command."},
};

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
    if (head->results->hidden != HIDDEN_NOTHING)
        report(suite, hidden[head->results->hidden].what, hidden[head->results->hidden].remedy);
    return true;
}

const Analysis analysis_unchecked = {.judge = judge};
