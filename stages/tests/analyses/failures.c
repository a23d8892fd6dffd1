/* `test/broken`, `test/flaky`, `test/preexisting` or `gate/incomplete`, for each failure on the
 * head that has no finding yet. */
#include "stages/tests/analyses/analysis.h"
#include "stages/tests/analyses/findings.h"
#include "stages/tests/analyses/history.h"
#include "stages/tests/analyses/inconclusive.h"

/* `is_one` picks the words for one test, or for several. */
static char *describe_base(const Suite *suite, const Decision *decision, bool is_one)
{
    const char *is = is_one ? "is" : "are";
    const char *base = suite_base_name(suite);
    if (decision->on_base == NULL)
        return g_strdup_printf("%s new", is);
    if (decision->on_base->outcome == OUTCOME_SKIPPED)
        return g_strdup_printf("%s skipped on `%s`", is, base);
    return g_strdup_printf("%s on `%s`", is_one ? "passes" : "pass", base);
}

/* What passes on the base is then another version of the test. */
static const char *describe_edit(const Suite *suite, const Decision *decision)
{
    if (decision->on_base == NULL || !suite_plan_touches(suite->plan, decision->test))
        return "";
    return suite->plan->source_changed ? "; the code and the test both changed"
                                       : "; the test was edited";
}

static const char *name_several(const Suite *suite, const TestCase *test)
{
    if (*test->name != '\0')
        return "tests";
    if (test_case_is_command(test))
        return "suites";
    return suite->plan->head->runner->module_file != NULL ? "packages" : "test files";
}

/* As a Rust panic is, in a file that has its tests too. Its line then says more than the edit. */
static bool is_among_edited_lines(const OnlyEdit *edit, const Failure *failure)
{
    return text_equal(failure->path, edit->path) && edit->first < edit->last &&
           (int)failure->line >= edit->first && (int)failure->line <= edit->last;
}

/* Assertions that fail do not show where the bug is. It is known if only one place has changed. */
static bool follows_from_only_edit(const Suite *suite, const Decision *decision)
{
    const OnlyEdit *edit = &suite->plan->only_edit;
    return edit->words != NULL && !is_among_edited_lines(edit, decision->test->failure) &&
           decision->test->failure->origin.path == NULL && *decision->test->name != '\0' &&
           test_case_is(decision->on_base, OUTCOME_PASSED) &&
           !suite_plan_touches(suite->plan, decision->test);
}

static void report_broken(Suite *suite, const Decision *decision)
{
    Failure failure = *decision->test->failure;
    TestCase test = *decision->test;
    test.failure = &failure;
    g_autofree char *one = describe_base(suite, decision, true);
    g_autofree char *several = describe_base(suite, decision, false);
    bool loads = *test.name != '\0' || test_case_is_command(&test);
    g_autofree char *summary = g_strdup_printf("%s %s and fail%s here", name_several(suite, &test),
                                               several, loads ? "" : " to load or build");
    if (follows_from_only_edit(suite, decision)) {
        failure.origin.key = (char *)suite->plan->only_edit.words;
        text_setf(&summary, "%s, where %s", summary, failure.origin.key);
    }
    test_finding_add(
        suite, "test/broken", SEVERITY_HIGH, &test, summary, "%s and %s here%s (%u of %u run%s)%s",
        one, test_failure_verb(&test), decision->passes_alone ? ", though not when run alone" : "",
        decision->failures, decision->runs, plural(decision->runs), describe_edit(suite, decision));
}

static void report_flaky(Suite *suite, const Decision *decision)
{
    const char *change = test_describe_change(suite, decision->test, decision->on_base);
    test_finding_add(suite, "test/flaky", *change != '\0' ? SEVERITY_MEDIUM : SEVERITY_LOW,
                     decision->test, "tests are flaky", "is %sflaky: it failed %u of %u runs",
                     change, decision->failures, decision->runs);
}

static char *describe_failure(const Failure *failure)
{
    GString *text = g_string_new(failure->kind != NULL ? "with `" : "");
    g_string_append_printf(text, "%s%s", failure->kind ?: "", failure->kind != NULL ? "` " : "");
    if (failure->line > 0)
        g_string_append_printf(text, "at line %u", failure->line);
    return g_strchomp(g_string_free(text, false));
}

static void report_different(Suite *suite, const Decision *decision)
{
    g_autofree char *there = describe_failure(decision->on_base->failure);
    g_autofree char *here = describe_failure(decision->test->failure);
    g_autofree char *how = text_empty(there) || text_empty(here) || text_equal(there, here)
                               ? g_strdup("")
                               : g_strdup_printf(": %s there, %s here", there, here);
    g_autofree char *summary =
        g_strdup_printf("tests fail on `%s` too, but in another way", suite_base_name(suite));
    Finding *finding =
        test_finding_add(suite, "test/broken", SEVERITY_MEDIUM, decision->test, summary,
                         "fails on `%s` too, but in another way%s", suite_base_name(suite), how);
    if (finding != NULL)
        text_set(&finding->remedy, "Fix the test, or confirm that its new failure is no new bug.");
}

static void report_made_flaky(Suite *suite, const Decision *decision)
{
    test_finding_add(suite, "test/flaky", SEVERITY_MEDIUM, decision->test,
                     "tests have become flaky", "failed %u of %u runs here, and none of %u on `%s`",
                     decision->failures, decision->runs, decision->reruns, suite_base_name(suite));
}

static void report_preexisting(Suite *suite, const Decision *decision)
{
    g_autofree char *summary =
        g_strdup_printf("tests already fail on `%s`", suite_base_name(suite));
    test_finding_add(suite, "test/preexisting", SEVERITY_LOW, decision->test, summary,
                     "already fails on `%s`", suite_base_name(suite));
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
    case FAILURE_DIFFERENT:
        report_different(suite, decision);
        break;
    case FAILURE_FLAKY:
        if (GPOINTER_TO_INT(g_tree_lookup(suite->failures, decision->test->id)) != FAILURE_FLAKY)
            report_flaky(suite, decision);
        break;
    case FAILURE_MADE_FLAKY:
        report_made_flaky(suite, decision);
        break;
    case FAILURE_PREEXISTING:
        report_preexisting(suite, decision);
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
        /* What was flaky among a few tests may always fail among all. */
        bool is_open = earlier == FAILURE_UNDECIDED ||
                       (earlier == FAILURE_FLAKY && suite->head != suite->focused);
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
