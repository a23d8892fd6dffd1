#include "stages/tests/proof.h"

#include "stages/tests/findings.h"

enum { PROOFS_SHOWN = 3 };

/* From the weakest to the strongest. */
typedef enum {
    PROOF_NONE,
    PROOF_BYSTANDER,  /* it only shares a file or a build with what fails */
    PROOF_OF_ABSENCE, /* what it calls is not there yet */
    PROOF_OLD_TEST,
    PROOF_NEW_TEST,
} Strength;

const Trial *proof_queue(Suite *suite, Selection *selection)
{
    if (suite->proof_sought || selection_is_empty(selection) ||
        !object_id_is_set(&suite->commits[TREE_NEW_TESTS]))
        return NULL;
    suite->proof_sought = true;
    return trial_queue(suite, TREE_NEW_TESTS, selection);
}

static bool is_absence(const Failure *failure)
{
    return failure->cause == CAUSE_MISSING_NAME || failure->cause == CAUSE_MISSING_MODULE;
}

static bool is_touched(const Suite *suite, const TestCase *test)
{
    return json_get_bool(suite_find_declared(suite, "present", test), "touched");
}

static Strength strength_of(const Trial *proof, const TestCase *test)
{
    const TestCase *there = test_results_match(proof->results, test);
    bool was_tried = *test->unit == '\0' || selection_includes(proof->selection, test->unit);
    if (test->outcome != OUTCOME_PASSED || !was_tried)
        return PROOF_NONE;
    if (there == NULL)
        return trial_limit(proof) != NULL && is_touched(proof->suite, test) ? PROOF_OF_ABSENCE
                                                                            : PROOF_NONE;
    if (there->outcome != OUTCOME_FAILED || there->failure->cause == CAUSE_SANDBOX ||
        there->failure->cause == CAUSE_MISSING_TOOL)
        return PROOF_NONE;
    bool touched = is_touched(proof->suite, test);
    if (!text_equal(there->id, test->id))
        return touched ? PROOF_OF_ABSENCE : PROOF_BYSTANDER;
    if (is_absence(there->failure))
        return PROOF_OF_ABSENCE;
    return touched ? PROOF_NEW_TEST : PROOF_OLD_TEST;
}

static char *describe(const Trial *proof, const TestCase *test, const TestCase *there)
{
    const char *base_name = proof->suite->run->change->base_name;
    if (there == NULL)
        return g_strdup_printf("passes here, and on `%s` the tests run into their `%s`", base_name,
                               trial_limit(proof));
    if (is_absence(there->failure))
        return g_strdup_printf(
            "passes here, and fails on `%s` only because `%s` does not exist yet", base_name,
            there->failure->subject);
    if (!text_equal(there->id, test->id))
        return g_strdup_printf("passes here, and does not load or build on `%s`", base_name);
    return g_strdup_printf("fails on `%s` and passes here", base_name);
}

static void report(const Trial *proof, const TestCase *test)
{
    Suite *suite = proof->suite;
    const TestCase *there = test_results_match(proof->results, test);
    g_autofree char *what = describe(proof, test, there);
    Finding *finding = wording_add(suite, "test/proven", SEVERITY_LOW, test, "%s", what);
    if (there != NULL)
        wording_set_excerpt(suite, finding, there->failure->text);
    if (suite->proof == NULL)
        suite->proof = g_strdup_printf(
            "%s %s.", test_case_is_command(test) ? "With this change's tests," : "The test",
            finding->message);
}

void proof_judge(const Trial *proof, const Trial *head)
{
    if (proof == NULL)
        return;
    Strength best = PROOF_BYSTANDER;
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    FOR_EACH(TestCase, test, head->results->cases) {
        Strength strength = strength_of(proof, test);
        if (strength > best)
            g_ptr_array_set_size(tests, 0);
        best = MAX(best, strength);
        if (strength == best && tests->len < (best == PROOF_BYSTANDER ? 1 : PROOFS_SHOWN))
            g_ptr_array_add(tests, test);
    }
    FOR_EACH(const TestCase, test, tests)
        report(proof, test);
}
