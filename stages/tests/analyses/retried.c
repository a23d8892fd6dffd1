/* `test/flaky`, for a test that passed only when the runner itself tried it again. */
#include "stages/tests/analyses/analysis.h"
#include "stages/tests/analyses/findings.h"

static bool judge(Suite *suite, G_GNUC_UNUSED const TestRun *own, GError **error)
{
    g_autoptr(GPtrArray) retried = g_ptr_array_new();
    FOR_EACH(TestCase, test, suite->head->results->cases) {
        if (test->retried && !string_map_has(suite->failures, test->id))
            g_ptr_array_add(retried, test);
    }
    if (retried->len == 0 || !analyses_are_final(suite))
        return true;
    g_autoptr(Selection) some = suite_narrow(suite, retried, suite->head->scenario.selection);
    const TestRun *base = suite_run(suite, suite_on_base(suite, some), error);
    if (base == NULL)
        return false;
    FOR_EACH(const TestCase, test, retried) {
        const char *change =
            test_describe_change(suite, test, test_results_match(base->results, test));
        test_finding_add(suite, "test/flaky", *change != '\0' ? SEVERITY_MEDIUM : SEVERITY_LOW,
                         test, "tests passed only when the runner tried them again",
                         "is %sflaky: it passed only when the runner tried it again", change);
    }
    return true;
}

const Analysis analysis_retried = {.in_focused_stage = true, .judge = judge};
