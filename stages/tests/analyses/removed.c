#include "stages/tests/analyses/removed.h"

#include "stages/tests/analyses/findings.h"
#include "stages/tests/classify/renames.h"
#include "stages/tests/run/execute.h"

static void suspect(const RemovedTests *removed, TestCase *test)
{
    if (!string_map_has(removed->failures, test->id))
        g_ptr_array_add(removed->suspects, test);
    string_map_put(removed->failures, test->id, NULL);
}

/* Of the tests that ran `earlier`, those that are now skipped, or gone and not renamed. */
static void suspect_missing(const RemovedTests *removed, const Suite *suite, const TestRun *earlier)
{
    const TestRun *head = suite->head;
    g_autoptr(NewTests) new_tests = new_tests_find(suite->plan, head->results, earlier->results);
    FOR_EACH(TestCase, test, earlier->results->cases) {
        if (test->outcome == OUTCOME_SKIPPED || test_case_is_command(test))
            continue;
        const TestCase *now = test_results_match(head->results, test);
        if (test_case_is(now, OUTCOME_SKIPPED) ||
            (now == NULL && test_run_is_complete(head) && !new_tests_claim(new_tests, test)))
            suspect(removed, test);
    }
}

RemovedTests removed_tests_suspect(const Suite *suite, const TestRun *old, const TestRun *base)
{
    const RemovedTests removed = {g_ptr_array_new(), string_map_new(NULL)};
    if (base != NULL)
        suspect_missing(&removed, suite, base);
    if (old != NULL && old != base && (base == NULL || !test_run_finished(base)))
        suspect_missing(&removed, suite, old);
    /* The code alone can have a test skipped, so a skip is suspect unless the test is new. */
    FOR_EACH(TestCase, test, suite->head->results->cases) {
        bool is_new = old != NULL && test_run_is_complete(old) &&
                      test_results_match(old->results, test) == NULL;
        if (test->outcome == OUTCOME_SKIPPED && !is_new)
            suspect(&removed, test);
    }
    return removed;
}

void removed_tests_clear(RemovedTests *removed)
{
    g_ptr_array_unref(removed->suspects);
    g_tree_unref(removed->failures);
}

static void report(Suite *suite, const TestCase *test, const Failure *failure)
{
    bool skipped = test_case_is(test_results_match(suite->head->results, test), OUTCOME_SKIPPED);
    const TestCase named = {test->id, test->unit, test->name, OUTCOME_SKIPPED};
    g_autofree char *summary =
        g_strdup_printf("tests run on `%s` and %s%s", suite_base_name(suite),
                        skipped ? "are skipped or expected to fail here" : "no longer run here",
                        failure != NULL ? "; they would fail on this code" : "");
    Finding *finding =
        test_finding_add(suite, "test/removed", failure != NULL ? SEVERITY_HIGH : SEVERITY_MEDIUM,
                         &named, summary, "runs on `%s` and %s%s", suite_base_name(suite),
                         skipped ? "is skipped or expected to fail here" : "no longer runs here",
                         failure != NULL ? "; it would fail on this code" : "");
    if (finding == NULL)
        return;
    g_clear_pointer(&finding->reproduce, g_free);
    const DeclaredTest *gone = suite_plan_find(suite->plan, suite->plan->gone, test);
    if (finding->path == NULL && gone != NULL)
        finding_place(finding, gone->path, 0);
    if (failure != NULL)
        test_finding_set_excerpt(suite, finding, failure->excerpt);
}

/* A case that stands for a unit ran if any of the unit's tests did. */
static bool ran_on(const TestRun *base, const TestCase *test)
{
    const TestCase *there = test_results_find(base->results, test->id);
    if (there != NULL || *test->name != '\0')
        return there != NULL && there->outcome != OUTCOME_SKIPPED && *there->name != '\0';
    FOR_EACH(const TestCase, other, base->results->cases) {
        if (other->outcome != OUTCOME_SKIPPED && text_equal(other->unit, test->unit))
            return true;
    }
    return false;
}

/* A base that ends early says nothing of the tests after that, so the old tests speak for it. */
static bool was_not_reached(const TestRun *base, const TestCase *test)
{
    return base->results->cases->len > 0 && !test_run_finished(base) &&
           test->outcome != OUTCOME_SKIPPED && test_results_match(base->results, test) == NULL;
}

bool removed_tests_report(Suite *suite, const RemovedTests *removed, const TestRun *base,
                          GError **error)
{
    if (removed->suspects->len > 0 && base == NULL) {
        g_autoptr(Selection) some = suite_narrow(suite, removed->suspects, suite->shard);
        if ((base = suite_run(suite, suite_on_base(suite, some), error)) == NULL)
            return false;
    }
    g_autoptr(GTree) units = string_map_new(NULL);
    FOR_EACH(const TestCase, test, removed->suspects) {
        if (!(ran_on(base, test) || was_not_reached(base, test)) ||
            (*test->name == '\0' && string_map_has(units, test->unit)))
            continue;
        string_map_put(units, test->unit, NULL);
        report(suite, test, g_tree_lookup(removed->failures, test->id));
    }
    return true;
}
