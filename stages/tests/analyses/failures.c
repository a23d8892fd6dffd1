/* `test/broken`, `test/flaky`, `test/preexisting` or `gate/incomplete`, for each failure on the
 * head that has no finding yet. */
#include "stages/tests/analyses/analysis.h"
#include "stages/tests/analyses/findings.h"
#include "stages/tests/analyses/history.h"
#include "stages/tests/analyses/inconclusive.h"

static void report_broken(Suite *suite, const Decision *decision)
{
    g_autofree char *there =
        decision->on_base == NULL
            ? g_strdup("is new")
            : g_strdup_printf("%s on `%s`",
                              decision->on_base->outcome == OUTCOME_SKIPPED ? "is skipped"
                                                                            : "passes",
                              suite_base_name(suite));
    test_finding_add(suite, "test/broken", SEVERITY_HIGH, decision->test,
                     "%s and %s here%s (%u of %u run%s)", there, test_failure_verb(decision->test),
                     decision->passes_alone ? ", though not when run alone" : "",
                     decision->failures, decision->runs, plural(decision->runs));
}

static void report_flaky(Suite *suite, const Decision *decision)
{
    const char *change = decision->on_base == NULL                         ? "new and "
                         : suite_plan_touches(suite->plan, decision->test) ? "edited and "
                                                                           : NULL;
    test_finding_add(suite, "test/flaky", change != NULL ? SEVERITY_MEDIUM : SEVERITY_LOW,
                     decision->test, "is %sflaky: it failed %u of %u runs", change ?: "",
                     decision->failures, decision->runs);
}

static void report(Suite *suite, const Decision *decision)
{
    switch (decision->class) {
    case FAILURE_UNDECIDED:
        return;
    case FAILURE_BROKEN:
        report_broken(suite, decision);
        suite->is_broken = true;
        break;
    case FAILURE_FLAKY:
        report_flaky(suite, decision);
        break;
    case FAILURE_PREEXISTING:
        test_finding_add(suite, "test/preexisting", SEVERITY_LOW, decision->test,
                         "already fails on `%s`", suite_base_name(suite));
        break;
    case FAILURE_INCONCLUSIVE:
        inconclusive_report(suite, decision);
        suite->could_not_run |= suite->head->results->counts[OUTCOME_PASSED] == 0;
        break;
    }
    string_map_put(suite->failures, decision->test->id, GINT_TO_POINTER(decision->class));
}

static bool judge(Suite *suite, G_GNUC_UNUSED const TestRun *own, GError **error)
{
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    FOR_EACH(TestCase, test, suite->head->results->cases) {
        FailureClass earlier = GPOINTER_TO_INT(g_tree_lookup(suite->failures, test->id));
        /* The command is another command when it runs other tests. */
        bool is_open = earlier == FAILURE_UNDECIDED ||
                       (earlier == FAILURE_FLAKY && test_case_is_command(test));
        if (test->outcome == OUTCOME_FAILED && is_open)
            g_ptr_array_add(failed, test);
    }
    g_autoptr(GPtrArray) decisions =
        classify_failures(suite, suite->head, failed, analyses_are_final(suite), error);
    FOR_EACH(const Decision, decision, decisions)
        report(suite, decision);
    return decisions != NULL;
}

const Analysis analysis_failures = {.in_focused_stage = true, .judge = judge};
