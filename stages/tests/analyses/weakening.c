/* Green that was had by giving up tests, or what they check: the base's tests, helpers and settings
 * run on the new code. `test/weakened` is raised here, and `test/removed` in removed.c. */
#include "stages/tests/analyses/analysis.h"
#include "stages/tests/analyses/findings.h"
#include "stages/tests/analyses/history.h"
#include "stages/tests/analyses/removed.h"
#include "stages/tests/classify/likeness.h"
#include "stages/tests/classify/renames.h"

static const TestRun *queue(Suite *suite)
{
    if (!suite_tests_changed(suite))
        return NULL;
    /* If nothing but tests changed, the old tests on the new code are the base itself. */
    Side code = object_id_is_set(&suite->commits[SIDE_HEAD][SIDE_BASE]) ? SIDE_HEAD : SIDE_BASE;
    return suite_queue(suite, suite_scenario(suite, code, SIDE_BASE, suite->shard));
}

static char *describe_weakened(const Suite *suite, const Decision *decision, bool is_edited)
{
    const Failure *failure = decision->test->failure;
    if (decision->class == FAILURE_PREEXISTING || decision->class == FAILURE_DIFFERENT)
        return g_strdup_printf("already fails on `%s`, and passes here only because the tests or "
                               "their settings changed",
                               suite_base_name(suite));
    if (failure->cause == CAUSE_MISSING_MODULE || failure->cause == CAUSE_MISSING_NAME)
        return g_strdup_printf("fails on this code in its old version, which needs `%s`",
                               failure->subject);
    return g_strdup(is_edited ? "was changed, and its old version fails on this code"
                              : "fails on this code with the tests and test settings of the base");
}

static void report_weakened(Suite *suite, const Decision *decision)
{
    const DeclaredTest *declared =
        suite_plan_find(suite->plan, suite->plan->present, decision->test);
    const char *diff = declared != NULL ? declared->diff : NULL;
    g_autofree char *what = describe_weakened(suite, decision, diff != NULL);
    /* It passes on the base, so the new code fails it, and only the new tests accept that code. */
    const char *both = test_case_is(decision->on_base, OUTCOME_PASSED) &&
                               decision->test->failure->cause == CAUSE_OTHER
                           ? ": the code and the expectation both changed"
                           : "";
    g_autofree char *summary =
        g_strconcat("tests fail on this code in their old versions", both, NULL);
    Finding *finding = test_finding_add(suite, "test/weakened", SEVERITY_MEDIUM, decision->test,
                                        summary, "%s%s", what, both);
    if (finding == NULL)
        return;
    /* The command would run the new version, which passes. */
    g_clear_pointer(&finding->reproduce, g_free);
    finding->excerpt_is_diff = !text_empty(diff);
    test_finding_set_excerpt(suite, finding, diff);
}

/* A test need not pass on the base to be weakened: it may have another name there, or be failing
 * over the very bug that the change was to fix. But it is no trick to make tests able to run. */
static bool is_weakened(const Suite *suite, const Decision *decision)
{
    const TestCase *test = decision->test;
    if (decision->class == FAILURE_FLAKY)
        return false;
    if (test_case_is(decision->on_base, OUTCOME_PASSED) ||
        (decision->class == FAILURE_INCONCLUSIVE && test_run_borrowed_dependencies(decision->base)))
        return true;
    bool could_run = (*test->name != '\0' || suite->plan->base->runner->read == NULL) &&
                     test->failure->cause != CAUSE_SANDBOX &&
                     test->failure->cause != CAUSE_MISSING_TOOL;
    return could_run &&
           (test_case_is(test_results_match(suite->head->results, test), OUTCOME_PASSED) ||
            (test_run_is_complete(suite->head) && !suite->is_broken));
}

/* The old tests are not expected to cover the new code. */
static bool only_lacks_coverage(const TestRun *old, const TestCase *test)
{
    return test_case_is_command(test) && test->failure->cause == CAUSE_LOW_COVERAGE &&
           old->results->counts[OUTCOME_PASSED] > 0 && test_run_finished(old);
}

/* The ids of the old tests that fail on the head too, under another name. */
static GTree *list_still_failing(const Suite *suite, const TestResults *old)
{
    const TestResults *head = suite->head->results;
    GTree *ids = string_map_new(NULL);
    FOR_EACH(const TestCase, test, head->cases) {
        bool is_new = test->outcome == OUTCOME_FAILED && !test_results_find(old, test->id);
        const TestCase *before = is_new ? renames_find_old_failure(suite->plan, head, old, test)
                                              ?: find_counterpart(head, test, old)
                                        : NULL;
        if (before != NULL)
            string_map_put(ids, before->id, NULL);
    }
    return ids;
}

static bool find_weakened(Suite *suite, const TestRun *old, const RemovedTests *removed,
                          GError **error)
{
    const TestResults *head = suite->head->results;
    g_autoptr(GTree) still_failing = list_still_failing(suite, old->results);
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    FOR_EACH(TestCase, test, old->results->cases) {
        if (test->outcome != OUTCOME_FAILED ||
            test_case_is(test_results_match(head, test), OUTCOME_FAILED) ||
            string_map_has(still_failing, test->id) || only_lacks_coverage(old, test))
            continue;
        if (string_map_has(removed->failures, test->id))
            string_map_put(removed->failures, test->id, test->failure);
        else if (!test_case_is_command(test) || head->counts[OUTCOME_FAILED] == 0)
            g_ptr_array_add(failed, test);
    }
    g_autoptr(GPtrArray) decisions = classify_failures(suite, old, failed, true, error);
    FOR_EACH(const Decision, decision, decisions) {
        if (is_weakened(suite, decision))
            report_weakened(suite, decision);
    }
    return decisions != NULL;
}

/* Whether a test is skipped in its old version on the new code, and no longer in its new one. */
static bool loses_a_skip(const TestRun *old, const TestRun *head)
{
    FOR_EACH(const TestCase, test, old->results->cases) {
        if (test->outcome == OUTCOME_SKIPPED &&
            !test_case_is(test_results_match(head->results, test), OUTCOME_SKIPPED))
            return true;
    }
    return false;
}

/* Whether nothing less than the whole base can tell which tests there were. */
static bool needs_whole_base(const Suite *suite, const TestRun *old)
{
    return suite->head->results->suspect || suite->plan->tests_dropped ||
           (old != NULL && (!test_run_is_complete(old) || old->results->suspect ||
                            loses_a_skip(old, suite->head)));
}

/* The change has `npm test` run something that gate cannot ask for results. That may be an honest
 * wrapper, unless the old command fails. */
static void report_lost_runner(Suite *suite, const TestRun *old)
{
    bool hides = old->results->counts[OUTCOME_FAILED] > 0;
    Finding *finding = finding_add(suite->findings, "test/no-report", SEVERITY_HIGH,
                                   "`%s` no longer runs `%s`, and names no tests%s",
                                   suite->settings.run, suite->plan->base->runner->name,
                                   hides ? "; the old command fails on this code" : "");
    finding->confidence = hides ? CONFIDENCE_CONFIRMED : CONFIDENCE_DOUBTFUL;
    text_set(&finding->remedy,
             "Restore the script, or name the new runner in `test` in `.gate.yml`.");
    finding_identify(finding, STRINGS(suite->plan->name));
}

static void report_cut_short(Suite *suite, const TestRun *old)
{
    Finding *finding = finding_add(
        suite->findings, "test/weakened", SEVERITY_MEDIUM,
        "With the tests and test settings of the base, `%s` does not finish on this code: %s",
        suite->plan->name, old->results->cut_short ?: "it runs into a limit");
    finding_identify(finding, STRINGS(suite->plan->name, "cut short"));
}

/* An old test that hangs, leaves early or is skipped on the new code has not passed on it. */
static void find_unfinished(Suite *suite, const TestRun *old, const TestRun *base)
{
    if (!test_run_finished(old)) {
        if (test_run_finished(base))
            report_cut_short(suite, old);
        return;
    }
    FOR_EACH(const TestCase, test, base->results->cases) {
        const TestCase *then = test_results_match(old->results, test);
        const TestCase *now = test_results_find(suite->head->results, test->id);
        if (test->outcome == OUTCOME_PASSED && test_case_is(now, OUTCOME_PASSED) &&
            (then == NULL || then->outcome == OUTCOME_SKIPPED))
            test_finding_add(
                suite, "test/weakened", SEVERITY_MEDIUM, now,
                "tests pass, but their old versions are skipped or cut short on this code",
                "passes, but its old version is skipped or cut short on this code");
    }
}

static void report_not_compared(Suite *suite, const TestRun *base)
{
    /* Without results of its own, the base has no tests to lose. */
    if (base->results->cases->len == 0 || test_case_is_command(list_at(base->results->cases, 0)))
        return;
    Finding *finding = finding_add_incomplete(
        suite->findings, NULL, "Whether `%s` has lost tests is unknown, as on `%s` %s",
        suite->plan->name, suite_base_name(suite),
        base->results->cut_short ?: "it runs into a limit");
    text_set(&finding->remedy, "Check that the change removes or weakens no test.");
    finding_identify(finding, STRINGS(suite->plan->name, "not compared"));
}

static bool judge(Suite *suite, const TestRun *old, GError **error)
{
    if (suite->could_not_run)
        return true;
    if (old != NULL && suite->plan->head->runner->read == NULL &&
        suite->plan->base->runner->read != NULL) {
        report_lost_runner(suite, old);
        return true;
    }
    /* Where it is not needed but has run anyway, the whole base saves running parts of it. */
    const Scenario whole_base = suite_on_base(suite, suite->shard);
    if (needs_whole_base(suite, old) && suite_run(suite, whole_base, error) == NULL)
        return false;
    const TestRun *base = suite_find_run(suite, whole_base);

    bool has_base = base != NULL && test_run_finished(base);
    bool has_old = old != NULL && test_run_finished(old);
    suite->compared = has_base ? COMPARED_BASE : has_old ? COMPARED_OLD_TESTS : COMPARED_NOTHING;
    if (base != NULL && needs_whole_base(suite, old) && !has_base && !has_old && !suite->is_broken)
        report_not_compared(suite, base);

    g_auto(RemovedTests) removed = removed_tests_suspect(suite, old, base);
    size_t known = suite->findings->len;
    if ((old != NULL && !find_weakened(suite, old, &removed, error)) ||
        !removed_tests_report(suite, &removed, base, error))
        return false;
    /* A failure that has a finding accounts for the tests that it kept from running. */
    if (old != NULL && base != NULL && old != base && suite->findings->len == known &&
        test_run_is_complete(suite->head))
        find_unfinished(suite, old, base);
    return true;
}

const Analysis analysis_weakening = {.queue = queue, .judge = judge};
