#include "stages/tests/weakening.h"

#include "stages/tests/classify.h"
#include "stages/tests/completeness.h"
#include "stages/tests/findings.h"
#include "stages/tests/renames.h"

const Trial *losses_queue(Suite *suite)
{
    if (!suite_tests_changed(suite))
        return NULL;
    /* If nothing but tests changed, the old tests on the new code are the base itself. */
    bool is_mixed = object_id_is_set(&suite->commits[TREE_OLD_TESTS]);
    return trial_share(suite, is_mixed ? TREE_OLD_TESTS : TREE_BASE, suite->share);
}

typedef struct {
    Suite *suite;
    const Trial *head;
    GPtrArray *suspects; /* TestCase that may have run on the base, and do not run here */
    GTree *lost;         /* their ids */
    GTree *hidden;       /* the ids of old tests that fail on the new code, to that failure */
} Audit;

static void suspect(const Audit *audit, const TestCase *test)
{
    if (!string_map_has(audit->lost, test->id))
        g_ptr_array_add(audit->suspects, (TestCase *)test);
    string_map_put(audit->lost, test->id, NULL);
}

/* Of the tests that ran `earlier`, those that are now skipped, or gone without an heir. */
static void suspect_missing(const Audit *audit, const Trial *earlier)
{
    g_autoptr(Heirs) heirs = heirs_new(audit->head, earlier);
    FOR_EACH(const TestCase, test, earlier->results->cases) {
        if (test->outcome == OUTCOME_SKIPPED || test_case_is_command(test))
            continue;
        const TestCase *now = test_results_match(audit->head->results, test);
        if (test_case_is(now, OUTCOME_SKIPPED) ||
            (now == NULL && completeness_is_sure(audit->head) && !heirs_claim(heirs, test)))
            suspect(audit, test);
    }
}

/* The code alone can have a test skipped, so a skip is suspect unless the base is known to agree.
 */
static void suspect_skipped(const Audit *audit, const Trial *old)
{
    FOR_EACH(const TestCase, test, audit->head->results->cases) {
        bool is_new = old != NULL && completeness_is_sure(old) &&
                      test_results_match(old->results, test) == NULL;
        if (test->outcome == OUTCOME_SKIPPED && !is_new)
            suspect(audit, test);
    }
}

static char *describe_weakened(const Suite *suite, const Inquest *inquest, bool is_edited)
{
    const Failure *failure = inquest->test->failure;
    if (inquest->blame == BLAME_BASE)
        return g_strdup_printf("already fails on `%s`, and passes here only because the tests or "
                               "their settings changed",
                               suite->run->change->base_name);
    if (failure->cause == CAUSE_MISSING_MODULE || failure->cause == CAUSE_MISSING_NAME)
        return g_strdup_printf("fails on this code in its old version, which needs `%s`",
                               failure->subject);
    return g_strdup(is_edited ? "was changed, and its old version fails on this code"
                              : "fails on this code with the tests and test settings of the base");
}

static void report_weakened(const Audit *audit, const Inquest *inquest)
{
    Suite *suite = audit->suite;
    const TestCase *test = inquest->test;
    const json_t *declared = suite_find_declared(suite, "present", test);
    const char *diff = json_get_text(declared, "diff");
    g_autofree char *what = describe_weakened(suite, inquest, diff != NULL);
    Finding *finding = wording_add(suite, "test/weakened", SEVERITY_MEDIUM, test, "%s", what);
    if (finding == NULL)
        return;
    /* The command would run the new version, which passes. */
    g_clear_pointer(&finding->reproduce, g_free);
    finding->excerpt_is_diff = !text_empty(diff);
    wording_set_excerpt(suite, finding, diff);
}

static bool is_unexplained(const Inquest *inquest)
{
    return inquest->blame == BLAME_UNKNOWN && inquest->base->command != NULL &&
           inquest->base->command->borrowed_dependencies;
}

/* A test need not pass on the base to be weakened: it may have another name there, or be failing
 * over the very bug that the change was to mend. But it is no trick to make tests able to run. */
static bool is_weakened(const Audit *audit, const Inquest *inquest)
{
    const TestCase *test = inquest->test;
    if (inquest->blame == BLAME_CHANCE)
        return false;
    if (test_case_is(inquest->on_base, OUTCOME_PASSED) || is_unexplained(inquest))
        return true;
    bool could_run = (*test->name != '\0' || audit->suite->base->runner->read == NULL) &&
                     test->failure->cause != CAUSE_SANDBOX &&
                     test->failure->cause != CAUSE_MISSING_TOOL;
    return could_run &&
           (test_case_is(test_results_match(audit->head->results, test), OUTCOME_PASSED) ||
            (completeness_is_sure(audit->head) && !audit->suite->is_broken));
}

/* The old tests are not expected to cover the new code. */
static bool only_lacks_coverage(const Trial *old, const TestCase *test)
{
    return test_case_is_command(test) && test->failure->cause == CAUSE_LOW_COVERAGE &&
           old->results->counts[OUTCOME_PASSED] > 0 && trial_ran_through(old);
}

/* The ids of the old tests that fail on the head too, under another name. */
static GTree *list_still_failing(const Trial *head, const Trial *old)
{
    GTree *ids = string_map_new(NULL);
    FOR_EACH(const TestCase, test, head->results->cases) {
        bool is_new = test->outcome == OUTCOME_FAILED && !test_results_find(old->results, test->id);
        const TestCase *before = is_new ? heirs_find_old_failure(head, old, test) : NULL;
        if (before != NULL)
            string_map_put(ids, before->id, NULL);
    }
    return ids;
}

static bool find_weakened(const Audit *audit, const Trial *old, GError **error)
{
    g_autoptr(GTree) still_failing = list_still_failing(audit->head, old);
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    FOR_EACH(TestCase, test, old->results->cases) {
        const TestCase *now = test_results_match(audit->head->results, test);
        if (test->outcome != OUTCOME_FAILED || test_case_is(now, OUTCOME_FAILED) ||
            string_map_has(still_failing, test->id) || only_lacks_coverage(old, test))
            continue;
        if (string_map_has(audit->lost, test->id))
            string_map_put(audit->hidden, test->id, test->failure);
        else if (!test_case_is_command(test) || audit->head->results->counts[OUTCOME_FAILED] == 0)
            g_ptr_array_add(failed, test);
    }
    g_autoptr(GPtrArray) inquests = blame_failures(old, failed, BLAME_THOROUGHLY, error);
    FOR_EACH(const Inquest, inquest, inquests) {
        if (is_weakened(audit, inquest))
            report_weakened(audit, inquest);
    }
    return inquests != NULL;
}

static void report_removed(const Audit *audit, const TestCase *test)
{
    Suite *suite = audit->suite;
    const Failure *failure = g_tree_lookup(audit->hidden, test->id);
    bool skipped = test_case_is(test_results_match(audit->head->results, test), OUTCOME_SKIPPED);
    const TestCase named = {test->id, test->unit, test->name, OUTCOME_SKIPPED};
    Finding *finding =
        wording_add(suite, "test/removed", failure != NULL ? SEVERITY_HIGH : SEVERITY_MEDIUM,
                    &named, "runs on `%s` and %s%s", suite->run->change->base_name,
                    skipped ? "is skipped or expected to fail here" : "no longer runs here",
                    failure != NULL ? "; it would fail on this code" : "");
    if (finding == NULL)
        return;
    g_clear_pointer(&finding->reproduce, g_free);
    const json_t *gone = suite_find_declared(suite, "gone", test);
    if (finding->path == NULL && gone != NULL)
        finding_place(finding, json_get_text(gone, "path"), 0);
    if (failure != NULL)
        wording_set_excerpt(suite, finding, failure->text);
}

/* A case that stands for a unit ran if any of the unit's tests did. */
static bool ran_on(const Trial *base, const TestCase *test)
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

static bool confirm_removed(const Audit *audit, const Trial *base, GError **error)
{
    if (audit->suspects->len == 0)
        return true;
    if (base == NULL) {
        g_autoptr(Selection) some =
            suite_narrow(audit->suite, audit->suspects, audit->suite->share);
        base = trial_share(audit->suite, TREE_BASE, some);
    }
    if (!trials_run(audit->suite, error))
        return false;
    g_autoptr(GTree) units = string_map_new(NULL);
    FOR_EACH(const TestCase, test, audit->suspects) {
        if (!ran_on(base, test) || (*test->name == '\0' && string_map_has(units, test->unit)))
            continue;
        string_map_put(units, test->unit, NULL);
        report_removed(audit, test);
    }
    return true;
}

/* Whether a test is skipped in its old version on the new code, and no longer in its new one. */
static bool loses_a_skip(const Trial *old, const Trial *head)
{
    FOR_EACH(const TestCase, test, old->results->cases) {
        if (test->outcome == OUTCOME_SKIPPED &&
            !test_case_is(test_results_match(head->results, test), OUTCOME_SKIPPED))
            return true;
    }
    return false;
}

/* The whole base, if it has run already, or if nothing less can tell which tests there were. */
static const Trial *whole_base(const Trial *old, const Trial *head)
{
    bool needed = head->results->suspect || json_get_bool(head->suite->plan, "tests_dropped") ||
                  (old != NULL && (!completeness_is_sure(old) || old->results->suspect ||
                                   loses_a_skip(old, head)));
    FOR_EACH(const Trial, trial, head->suite->trials)
        needed |= trial->tree == TREE_BASE && trial->selection == head->suite->share;
    return needed ? trial_share(head->suite, TREE_BASE, head->suite->share) : NULL;
}

/* The change has `npm test` run something that gate cannot ask for results. That may be an honest
 * wrapper, unless the old command fails. */
static void report_lost_runner(const Trial *old)
{
    const Suite *suite = old->suite;
    bool hides = old->results->counts[OUTCOME_FAILED] > 0;
    Finding *finding =
        finding_add(suite->findings, "test/no-report", SEVERITY_HIGH,
                    "`%s` no longer runs `%s`, and names no tests%s", suite->settings.run,
                    suite->base->runner->name, hides ? "; the old command fails on this code" : "");
    finding->confidence = hides ? CONFIDENCE_CONFIRMED : CONFIDENCE_DOUBTFUL;
    text_set(&finding->remedy,
             "Restore the script, or name the new runner in `test` in `.gate.yml`.");
    finding_identify(finding, STRINGS(suite->name));
}

static void report_cut_short(const Trial *old)
{
    const Suite *suite = old->suite;
    const char *cause = old->results->cut_short;
    Finding *finding = finding_add(
        suite->findings, "test/weakened", SEVERITY_MEDIUM,
        "With the tests and test settings of the base, `%s` does not finish on this code: %s",
        suite->name, cause != NULL ? cause : "it runs into a limit");
    finding_identify(finding, STRINGS(suite->name, "cut short"));
}

/* An old test that hangs, leaves early or is skipped on the new code has not passed on it. */
static void find_unanswered(const Trial *old, const Trial *base, const Trial *head)
{
    if (!trial_ran_through(old)) {
        if (trial_ran_through(base))
            report_cut_short(old);
        return;
    }
    FOR_EACH(const TestCase, test, base->results->cases) {
        const TestCase *then = test_results_match(old->results, test);
        const TestCase *now = test_results_find(head->results, test->id);
        if (test->outcome == OUTCOME_PASSED && test_case_is(now, OUTCOME_PASSED) &&
            (then == NULL || then->outcome == OUTCOME_SKIPPED))
            wording_add(head->suite, "test/weakened", SEVERITY_MEDIUM, now,
                        "passes, but its old version is skipped or cut short on this code");
    }
}

bool losses_judge(const Trial *old, const Trial *head, GError **error)
{
    if (old != NULL && head->suite->head->runner->read == NULL &&
        head->suite->base->runner->read != NULL) {
        report_lost_runner(old);
        return true;
    }
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    g_autoptr(GTree) lost = string_map_new(NULL);
    g_autoptr(GTree) hidden = string_map_new(NULL);
    const Audit audit = {head->suite, head, suspects, lost, hidden};
    const Trial *base = whole_base(old, head);
    if (!trials_run(head->suite, error))
        return false;
    if (base != NULL || old != NULL)
        suspect_missing(&audit, base != NULL ? base : old);
    suspect_skipped(&audit, old);
    bool is_mixed = old != NULL && old->tree == TREE_OLD_TESTS;
    size_t known = head->suite->findings->len;
    if ((old != NULL && !find_weakened(&audit, old, error)) ||
        !confirm_removed(&audit, base, error))
        return false;
    /* A failure that has a finding accounts for the tests that it kept from running. */
    if (is_mixed && base != NULL && head->suite->findings->len == known &&
        completeness_is_sure(head))
        find_unanswered(old, base, head);
    return true;
}
