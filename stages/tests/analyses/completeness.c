/* `test/no-report` or `gate/incomplete`, if the run on the head has no results, or has only some.
 */
#include "stages/tests/analyses/analysis.h"
#include "stages/tests/analyses/findings.h"
#include "stages/tests/classify/classify.h"

/* A failure that already holds the change accounts for the tests that it kept from running. */
static bool is_accounted_for(const Suite *suite)
{
    FOR_EACH(const TestCase, test, suite->head->results->cases) {
        FailureClass class = GPOINTER_TO_INT(g_tree_lookup(suite->failures, test->id));
        if (test->outcome == OUTCOME_FAILED &&
            (class == FAILURE_BROKEN || class == FAILURE_INCONCLUSIVE))
            return true;
    }
    return false;
}

static void add_incomplete(Suite *suite, const char *what, const char *remedy)
{
    const char *name = suite->plan->name;
    size_t count = suite->head->results->cases->len;
    Finding *finding = finding_add_incomplete(suite->findings, NULL, "`%s` %s", name, what);
    if (count > 0)
        text_setf(&finding->message, "`%s` %s; the %zu result%s so far %s kept", name, what, count,
                  plural(count), count == 1 ? "is" : "are");
    text_set(&finding->remedy, remedy);
    finding_identify(finding, STRINGS(name, "cut short"));
    suite->could_not_run = true;
}

static void report_limit(Suite *suite)
{
    const char *cause = suite->head->results->cut_short;
    g_autofree char *what =
        g_strdup_printf("was stopped by its `%s`%s%s", test_run_limit(suite->head),
                        cause != NULL ? ": " : "", cause ?: "");
    add_incomplete(suite, what,
                   "Fix the test that does not end, or raise the limit in `.gate.yml`.");
}

static void report_missing_results(Suite *suite, const TestRun *base)
{
    const TestRun *head = suite->head;
    const char *cause = head->results->cut_short ?: "it found no tests";
    bool failed = head->results->counts[OUTCOME_FAILED] > 0;
    if (!failed && test_run_is_complete(base) && test_run_count(base) > 0 &&
        !test_case_is_command(list_at(base->results->cases, 0))) {
        Finding *finding =
            finding_add(suite->findings, "test/no-report", SEVERITY_HIGH,
                        "`%s` exits with %d, but %s; on `%s` it runs %zu test%s", suite->plan->name,
                        head->command->exit_status, cause, suite_base_name(suite),
                        test_run_count(base), plural(test_run_count(base)));
        finding_identify(finding, STRINGS(suite->plan->name));
        test_finding_set_excerpt(suite, finding, head->results->complaint);
        return;
    }
    g_autofree char *what = g_strdup_printf("did not run all its tests: %s", cause);
    add_incomplete(suite,
                   head->results->cut_short != NULL ? what
                                                    : "found no tests, nor does the base have any",
                   failed ? "The rest will run once the failing test passes, or the runner no "
                            "longer stops at the first failure."
                          : "Name the command that runs them under `test` in `.gate.yml`, or say "
                            "`test: []` if there are no tests.");
}

/* A crate or package without tests matters only when its code changes; a shard may have none. */
static bool may_be_empty(const Suite *suite, const TestRun *base)
{
    bool expected = suite->plan->source_changed || suite->plan->index >= 0;
    return test_run_finished(suite->head) && base->results->cases->len == 0 &&
           !(expected && selection_is_whole(suite->head->scenario.selection));
}

static bool judge(Suite *suite, G_GNUC_UNUSED const TestRun *own, GError **error)
{
    const TestRun *head = suite->head;
    if (!analyses_are_final(suite) || test_run_is_complete(head))
        return true;
    if (test_run_limit(head) != NULL) {
        report_limit(suite);
        return true;
    }
    /* Some files may hold no tests, or only ones that the command leaves out on purpose. */
    bool is_partial = !json_equal(head->scenario.selection, suite->shard);
    if (is_accounted_for(suite) || (is_partial && test_run_finished(head)))
        return true;
    const TestRun *base = suite_run(suite, suite_on_base(suite, head->scenario.selection), error);
    if (base != NULL && !may_be_empty(suite, base))
        report_missing_results(suite, base);
    return base != NULL;
}

const Analysis analysis_completeness = {.in_focused_stage = true, .judge = judge};
