/* Tells a test that was renamed, moved or merged from one that is gone. */
#pragma once

#include "checks/tests/plan/test_plan.h"

/* The tests that run in `head` and that `earlier` does not have. Borrows `plan` and `head`. */
typedef struct NewTests NewTests;
NewTests *new_tests_find(const SuitePlan *plan, const TestResults *head,
                         const TestResults *earlier);
void new_tests_free(NewTests *tests);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NewTests, new_tests_free)

/* Whether a test of `earlier` that the head lacks lives on as one of them, which it then uses up.
 */
bool new_tests_claim(NewTests *tests, const TestCase *gone);

/* The test that this one was before a rename or a move, or NULL. */
const DeclaredTest *renames_find_origin(const SuitePlan *plan, const TestCase *test);

/* The failure in `base` of a test of `head` that has another id there, or NULL. */
const TestCase *renames_find_old_failure(const SuitePlan *plan, const TestResults *head,
                                         const TestResults *base, const TestCase *test);
