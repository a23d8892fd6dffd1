/* Proof of a fix, `test/proven`: the change's tests fail on the base's code, and pass on its own.
 */
#include "stages/tests/analyses/analysis.h"
#include "stages/tests/analyses/findings.h"
#include "stages/tests/run/incremental.h"
#include "stages/tests/strength/measurement.h"

enum { PROOFS_SHOWN = 3, SECOND = 1000 };

/* From the weakest to the strongest. */
typedef enum {
    PROOF_NONE,
    PROOF_INDIRECT,   /* it only shares a file or a build with what fails */
    PROOF_OF_ABSENCE, /* what it calls is not there yet */
    PROOF_OLD_TEST,
    PROOF_NEW_TEST,
} Strength;

static bool is_pending(const Suite *suite)
{
    FOR_EACH(const TestRun, run, suite->runs) {
        if (run->scenario.code == SIDE_BASE && run->scenario.tests == SIDE_HEAD)
            return false;
    }
    return object_id_is_set(&suite->commits[SIDE_BASE][SIDE_HEAD]);
}

/* The edited units, or if no shard has any, the whole suite. */
static const TestRun *queue(Suite *suite)
{
    /* From the head's build it counts only beside the old tests, which run last. */
    if (incremental_applies(suite) && !is_last_test_stage(suite->run, suite->stage))
        return NULL;
    g_autoptr(Selection) edited = selection_new_empty();
    bool edits_units = false;
    FOR_EACH(const FocusChoice, choice, suite->plan->focus) {
        edits_units |= choice->edited;
        if (choice->edited && selection_includes(suite->shard, choice->unit))
            selection_add(edited, choice->unit, NULL);
    }
    Selection *selection = edits_units || suite->stage == STAGE_FOCUSED ? edited : suite->shard;
    if (!is_pending(suite) || selection_is_empty(selection))
        return NULL;
    return suite_queue(suite, suite_scenario(suite, SIDE_BASE, SIDE_HEAD, selection));
}

static bool is_absence(const Failure *failure)
{
    return failure->cause == CAUSE_MISSING_NAME || failure->cause == CAUSE_MISSING_MODULE;
}

static Strength strength_of(const Suite *suite, const TestRun *proof, const TestCase *test)
{
    const TestCase *there = test_results_match(proof->results, test);
    bool was_tried =
        *test->unit == '\0' || selection_includes(proof->scenario.selection, test->unit);
    if (test->outcome != OUTCOME_PASSED || !was_tried)
        return PROOF_NONE;
    if (there == NULL && test_run_limit(proof) == NULL)
        return PROOF_NONE;
    if (there == NULL && text_equal(proof->results->unfinished, test->id))
        return suite_plan_touches(suite->plan, test) ? PROOF_NEW_TEST : PROOF_OLD_TEST;
    if (there == NULL)
        return suite_plan_touches(suite->plan, test) ? PROOF_OF_ABSENCE : PROOF_INDIRECT;
    if (there->outcome != OUTCOME_FAILED || there->failure->cause == CAUSE_SANDBOX ||
        there->failure->cause == CAUSE_MISSING_TOOL)
        return PROOF_NONE;
    bool touched = suite_plan_touches(suite->plan, test);
    if (!text_equal(there->id, test->id))
        return touched ? PROOF_OF_ABSENCE : PROOF_INDIRECT;
    if (is_absence(there->failure))
        return PROOF_OF_ABSENCE;
    return touched ? PROOF_NEW_TEST : PROOF_OLD_TEST;
}

static char *describe(const Suite *suite, const TestRun *proof, const TestCase *test,
                      const TestCase *there)
{
    const char *base_name = suite_base_name(suite);
    if (there == NULL && text_equal(test_run_limit(proof), "timeout"))
        return g_strdup_printf("passes here, and on `%s` %s within %u s", base_name,
                               text_equal(proof->results->unfinished, test->id)
                                   ? "does not end"
                                   : "the tests do not end",
                               (unsigned)(proof->command->timeout_ms / SECOND));
    if (there == NULL)
        return g_strdup_printf("passes here, and on `%s` the tests run into their `%s`", base_name,
                               test_run_limit(proof));
    if (is_absence(there->failure))
        return g_strdup_printf(
            "passes here, and fails on `%s` only because `%s` does not exist yet", base_name,
            there->failure->subject);
    if (!text_equal(there->id, test->id))
        return g_strdup_printf("passes here, and does not load or build on `%s`", base_name);
    return g_strdup_printf("fails on `%s` and passes here", base_name);
}

static void report(Suite *suite, const TestRun *proof, const TestCase *test)
{
    const TestCase *there = test_results_match(proof->results, test);
    g_autofree char *what = describe(suite, proof, test, there);
    Finding *finding = test_finding_add(suite, "test/proven", SEVERITY_LOW, test,
                                        "tests prove the change", "%s", what);
    if (finding == NULL)
        return;
    if (there != NULL)
        test_finding_set_excerpt(suite, finding, there->failure->excerpt);
    if (suite->proof == NULL)
        suite->proof = g_strdup_printf(
            "%s %s.", test_case_is_command(test) ? "With this change's tests," : "The test",
            finding->message);
}

static bool misses_added_function(const LogicPlan *logic, const TestCase *there)
{
    FOR_EACH(const ChangedFunction, function, logic->functions) {
        const char *dot = strrchr(function->name, '.');
        if (function->is_added && there != NULL && there->failure != NULL &&
            strstr(there->failure->text ?: "", dot != NULL ? dot + 1 : function->name) != NULL)
            return true;
    }
    return false;
}

/* A test that runs none of the changed code may still fail for want of a name to import or mock. */
static bool is_hollow_proof(const Suite *suite, const TestCase *test, Strength strength)
{
    const Measurement *measurement = suite->measurement;
    const LogicPlan *logic = measurement != NULL ? measurement->logic : NULL;
    if (logic == NULL || strength == PROOF_NONE || measurement_may_run_change(measurement, test))
        return false;
    return logic->is_only_in_functions ||
           (!logic->changes_behavior && strength <= PROOF_OF_ABSENCE) ||
           misses_added_function(logic, test_results_match(suite->proof_run->results, test));
}

/* Its run is early, but only the last stage knows which code each test runs. */
static bool judge(Suite *suite, const TestRun *own, G_GNUC_UNUSED GError **error)
{
    const TestRun *proof = suite->proof_run = own ?: suite->proof_run;
    if (proof == NULL || !is_last_test_stage(suite->run, suite->stage))
        return true;
    Strength best = PROOF_INDIRECT;
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    FOR_EACH(TestCase, test, suite->head->results->cases) {
        Strength strength = strength_of(suite, proof, test);
        if (strength >= best && is_hollow_proof(suite, test, strength))
            continue;
        if (strength > best)
            g_ptr_array_set_size(tests, 0);
        best = MAX(best, strength);
        if (strength == best && tests->len < (best == PROOF_INDIRECT ? 1 : PROOFS_SHOWN))
            g_ptr_array_add(tests, test);
    }
    FOR_EACH(const TestCase, test, tests)
        report(suite, proof, test);
    return true;
}

/* Only the first shard has the edited tests, and a failing change is past needing proof. */
static void conclude(const GPtrArray *suites, StageResult *result)
{
    bool source_changed = false;
    bool tests_changed = false;
    FOR_EACH(const Suite, suite, suites) {
        if (suite->proof != NULL || suite->could_not_run || suite->is_broken ||
            (result->id == STAGE_FOCUSED && is_pending(suite)) ||
            suite->run->options.shard_index > 1)
            return;
        source_changed |= suite->plan->source_changed && !suite->is_only_reworded;
        tests_changed |= suite_tests_changed(suite);
    }
    if (!source_changed)
        return;
    Finding *finding = finding_add(
        result->findings, "test/unproven", SEVERITY_LOW, "%s",
        tests_changed ? "None of this change's tests both runs its code and fails without it"
                      : "Source code changed, and no test was added or edited");
    finding_identify(finding, STRINGS("the change"));
}

static bool is_not_unproven(const Finding *finding, G_GNUC_UNUSED void *data)
{
    return !text_equal(finding->rule, "test/unproven");
}

static void merge_findings(Report *whole, G_GNUC_UNUSED bool has_all_shards,
                           G_GNUC_UNUSED FindingList *added)
{
    if (finding_list_has(whole->findings, STRINGS("test/proven", "test/broken")))
        finding_list_keep(whole->findings, is_not_unproven, NULL);
}

const Analysis analysis_proof = {true, queue, judge, .conclude = conclude,
                                 .merge_findings = merge_findings};
