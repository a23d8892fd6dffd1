#include "stages/tests/completeness.h"

#include "stages/tests/classify.h"

bool completeness_is_sure(const Trial *trial)
{
    return trial_ran_through(trial) && (trial->command == NULL || trial->results->cases->len > 0);
}

/* A failure that already has a loud finding accounts for the tests that it kept from running. */
static bool is_accounted_for(const Trial *head)
{
    FOR_EACH(const TestCase, test, head->results->cases) {
        Blame blame = GPOINTER_TO_INT(g_tree_lookup(head->suite->reported, test->id));
        if (test->outcome == OUTCOME_FAILED && (blame == BLAME_CHANGE || blame == BLAME_UNKNOWN))
            return true;
    }
    return false;
}

static void add_incomplete(const Trial *head, const char *what, const char *remedy)
{
    Suite *suite = head->suite;
    size_t count = head->results->cases->len;
    Finding *finding = finding_add_incomplete(suite->findings, NULL, "`%s` %s", suite->name, what);
    if (count > 0)
        text_setf(&finding->message, "`%s` %s; the %zu result%s so far %s kept", suite->name, what,
                  count, plural(count), count == 1 ? "is" : "are");
    text_set(&finding->remedy, remedy);
    finding_identify(finding, STRINGS(suite->name, "cut short"));
    suite->could_not_run = true;
}

static void report_limit(const Trial *head)
{
    const char *cause = head->results->cut_short;
    g_autofree char *what = g_strdup_printf("was stopped by its `%s`%s%s", trial_limit(head),
                                            cause != NULL ? ": " : "", cause != NULL ? cause : "");
    add_incomplete(head, what,
                   "Mend the test that does not end, or raise the limit in `.gate.yml`.");
}

static void report_shortfall(const Trial *head, const Trial *base)
{
    Suite *suite = head->suite;
    const char *cause =
        head->results->cut_short != NULL ? head->results->cut_short : "it found no tests";
    bool failed = head->results->counts[OUTCOME_FAILED] > 0;
    if (!failed && completeness_is_sure(base) && trial_count_ran(base) > 0 &&
        !test_case_is_command(list_at(base->results->cases, 0))) {
        Finding *finding =
            finding_add(suite->findings, "test/no-report", SEVERITY_HIGH,
                        "`%s` exits with %d, but %s; on `%s` it runs %zu test%s", suite->name,
                        head->command->exit_status, cause, suite->run->change->base_name,
                        trial_count_ran(base), plural(trial_count_ran(base)));
        finding_identify(finding, STRINGS(suite->name));
        return;
    }
    g_autofree char *what = g_strdup_printf("did not run all its tests: %s", cause);
    add_incomplete(head,
                   head->results->cut_short != NULL ? what
                                                    : "found no tests, nor does the base have any",
                   failed ? "Mend the failure that ends the run."
                          : "Mend `test` in `.gate.yml`, or say `test: []` if there are no tests.");
}

/* A crate or package without tests matters only when its code changes; a shard may have none. */
static bool may_be_empty(const Trial *head, const Trial *base)
{
    bool expected = json_get_bool(head->suite->plan, "source_changed") ||
                    json_get_int(head->suite->plan, "index") >= 0;
    return trial_ran_through(head) && base->results->cases->len == 0 &&
           !(expected && selection_is_whole(head->selection));
}

bool completeness_judge(const Trial *head, GError **error)
{
    if (completeness_is_sure(head))
        return true;
    if (trial_limit(head) != NULL) {
        report_limit(head);
        return true;
    }
    /* Some files may hold no tests, or only ones that the command leaves out on purpose. */
    bool is_share = head->selection == head->suite->share;
    if (is_accounted_for(head) || (!is_share && trial_ran_through(head)))
        return true;
    const Trial *base = trial_share(head->suite, TREE_BASE, head->selection);
    if (!trials_run(head->suite, error))
        return false;
    if (!may_be_empty(head, base))
        report_shortfall(head, base);
    return true;
}

static void add_gap(Suite *suite, const char *what, const char *remedy)
{
    Finding *finding = finding_add_incomplete(suite->findings, NULL, "`%s` %s", suite->name, what);
    text_set(&finding->remedy, remedy);
}

void completeness_judge_gaps(const Trial *head)
{
    Suite *suite = head->suite;
    if (suite->is_broken || suite->could_not_run || !completeness_is_sure(head))
        return;
    if (trial_count_ran(head) == 0 && selection_is_whole(head->selection) &&
        json_get_bool(suite->plan, "source_changed") && suite->findings->len == 0)
        add_gap(suite, "skips every test, so nothing checked this change",
                "Give the tests what they look for, with `setup` or `sandbox` in `.gate.yml`.");
    if (head->results->counts[OUTCOME_FAILED] > 0 && test_results_find(head->results, "") == NULL &&
        has_following_command(suite->head))
        add_gap(suite, "has a failing test, so what follows it in the command was not judged",
                "Mend the test, or list the commands one by one under `test` in `.gate.yml`.");
}
