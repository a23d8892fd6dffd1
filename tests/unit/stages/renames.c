#include <criterion/criterion.h>

#include "stages/tests/classify/renames.h"

/* Words such as "a.py:Cart.test_total=fail". Without an outcome, the test passes. */
static TestResults *results_of(const char *text)
{
    TestResults *results = test_results_new();
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    FOR_EACH_STRING(word, words) {
        g_auto(GStrv) parts = g_strsplit_set(word, ":=", -1);
        Outcome outcome = parts[2] == NULL               ? OUTCOME_PASSED
                          : text_equal(parts[2], "skip") ? OUTCOME_SKIPPED
                                                         : OUTCOME_FAILED;
        test_results_add(results, parts[0], parts[1], outcome, NULL);
    }
    return results;
}

/* In a.py, `test_same` is as it was, `test_old` has become `test_new`, `test_gone` is deleted, and
 * the values of `test_inlined` are now a row of a table. */
static DeclaredTest present[] = {{"a.py", "test_same"},
                                 {"a.py", "test_new", .touched = true},
                                 {"a.py", "test_added", .touched = true}};
static DeclaredTest gone[] = {{"a.py", "test_old", .successor = "test_new"},
                              {"a.py", "test_gone"},
                              {"a.py", "test_inlined", .words_remain = true}};

static const SuitePlan *plan(void)
{
    static void *lists[2][3] = {{present, present + 1, present + 2}, {gone, gone + 1, gone + 2}};
    static GPtrArray arrays[] = {{lists[0], 3}, {lists[1], 3}};
    static Invocation invocation;
    static const SuitePlan made = {
        .dir = ".", .head = &invocation, .present = arrays, .gone = arrays + 1};
    invocation.runner = runner_find("unittest");
    return &made;
}

Test(renames, a_failure_is_old_only_if_this_very_test_failed_under_its_old_name)
{
    /* The head, whose first test fails; the base; and the old failure. */
    const char *const cases[][3] = {
        {"a.py:New.test_same=fail", "a.py:Old.test_same=fail", "a.py::Old.test_same"},
        {"a.py:test_new=fail", "a.py:test_old=fail", "a.py::test_old"},
        {"a.py:test_new[2]=fail", "a.py:test_old[1] a.py:test_old[2]=fail", "a.py::test_old[2]"},
        {"a.py:test_new[1]=fail", "a.py:test_old[1] a.py:test_old[2]=fail"},
        {"a.py:test_new=fail", "a.py:test_old"},
        {"a.py:test_added=fail", "a.py:test_gone=fail"},
        {"a.py:New.test_same=fail", "a.py:Old.test_same b.py:Other.test_same=fail"},
        {"a.py:New.test_same=fail", "a.py:One.test_same=fail a.py:Two.test_same"},
        {"a.py:New.test_same=fail a.py:Old.test_same=fail", "a.py:Old.test_same=fail"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TestResults) head = results_of(cases[i][0]);
        g_autoptr(TestResults) base = results_of(cases[i][1]);
        const TestCase *old = renames_find_old_failure(plan(), head, base, head->cases->pdata[0]);
        cr_expect(text_equal(old != NULL ? old->id : NULL, cases[i][2]), "%s after %s", cases[i][0],
                  cases[i][1]);
    }
}

Test(renames, a_test_lives_on_only_in_one_that_runs_and_that_no_other_has_claimed)
{
    const struct {
        const char *base, *head;
        size_t claimed;
    } cases[] = {
        {"a.py:test_old", "a.py:test_new", 1},         {"a.py:test_old", "a.py:test_new=skip", 0},
        {"a.py:test_gone", "b.py:test_gone", 0},       {"a.py:test_gone", "a.py:test_added", 0},
        {"a.py:test_inlined", "a.py:row_1", 1},        {"a.py:test_inlined", "a.py:test_added", 0},
        {"a.py:made_1 a.py:made_2", "a.py:made_3", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TestResults) base = results_of(cases[i].base);
        g_autoptr(TestResults) head = results_of(cases[i].head);
        g_autoptr(NewTests) new_tests = new_tests_find(plan(), head, base);
        size_t claimed = 0;
        FOR_EACH(const TestCase, test, base->cases)
            claimed += new_tests_claim(new_tests, test);
        cr_expect_eq(claimed, cases[i].claimed, "%s after %s", cases[i].head, cases[i].base);
    }
}
