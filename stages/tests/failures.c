#include "stages/tests/failures.h"

#include "stages/tests/findings.h"

static void report_broken(Suite *suite, const Inquest *inquest)
{
    const char *base_name = suite->run->change->base_name;
    const TestCase *test = inquest->test;
    g_autofree char *there = NULL;
    if (inquest->on_base == NULL)
        there = g_strdup("is new and");
    else if (inquest->on_base->outcome == OUTCOME_SKIPPED)
        there = g_strdup_printf("is skipped on `%s` and", base_name);
    else
        there = g_strdup_printf("passes on `%s` and", base_name);
    wording_add(suite, "test/broken", SEVERITY_HIGH, test, "%s %s here%s (%u of %u run%s)", there,
                wording_failure(test), inquest->passes_alone ? ", though not when run alone" : "",
                inquest->failures, inquest->runs, plural(inquest->runs));
}

static void report_flaky(Suite *suite, const Inquest *inquest)
{
    bool is_new = inquest->on_base == NULL;
    bool edited = json_get_bool(suite_find_declared(suite, "present", inquest->test), "touched");
    wording_add(suite, "test/flaky", is_new || edited ? SEVERITY_MEDIUM : SEVERITY_LOW,
                inquest->test, "is %sflaky: it failed %u of %u runs",
                is_new   ? "new and "
                : edited ? "edited and "
                         : "",
                inquest->failures, inquest->runs);
}

/* Many failures may have one cause, which is said once. */
static void report_doubt(Suite *suite, const Inquest *inquest)
{
    if (string_map_has(suite->reported, inquest->doubt))
        return;
    string_map_put(suite->reported, inquest->doubt, NULL);
    Finding *finding = wording_add(suite, RULE_INCOMPLETE, SEVERITY_MEDIUM, inquest->test, "fails");
    if (finding == NULL)
        return;
    text_set(&finding->message, inquest->doubt);
    text_set(&finding->remedy, inquest->remedy);
}

static void report(const Trial *head, const Inquest *inquest)
{
    Suite *suite = head->suite;
    switch (inquest->blame) {
    case BLAME_CHANGE:
        report_broken(suite, inquest);
        suite->is_broken = true;
        break;
    case BLAME_CHANCE:
        report_flaky(suite, inquest);
        break;
    case BLAME_BASE:
        wording_add(suite, "test/preexisting", SEVERITY_LOW, inquest->test, "already fails on `%s`",
                    suite->run->change->base_name);
        break;
    case BLAME_UNKNOWN:
        report_doubt(suite, inquest);
        suite->could_not_run |= head->results->counts[OUTCOME_PASSED] == 0;
        break;
    }
    string_map_put(suite->reported, inquest->test->id, GINT_TO_POINTER(inquest->blame));
}

bool failures_judge(const Trial *head, BlameDepth depth, GError **error)
{
    Suite *suite = head->suite;
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    FOR_EACH(TestCase, test, head->results->cases) {
        /* The command is another command when it runs other tests. */
        bool known = string_map_has(suite->reported, test->id) &&
                     (!test_case_is_command(test) ||
                      GPOINTER_TO_INT(g_tree_lookup(suite->reported, "")) != BLAME_CHANCE);
        if (test->outcome == OUTCOME_FAILED && !known)
            g_ptr_array_add(failed, test);
    }
    g_autoptr(GPtrArray) inquests = blame_failures(head, failed, depth, error);
    FOR_EACH(const Inquest, inquest, inquests) {
        if (inquest->blame != BLAME_UNKNOWN || depth == BLAME_THOROUGHLY)
            report(head, inquest);
    }
    return inquests != NULL;
}
