/* Whether two runs tell of the same test, and of the same failure. */
#pragma once

#include "checks/tests/reports/test_results.h"

/* The case of `other` that `test` of `own` is, if its id has a part that differs from run to run;
 * or NULL. Both runs must have all of its unit. */
const TestCase *find_counterpart(const TestResults *own, const TestCase *test,
                                 const TestResults *other);

/* Whether two failures at one place are about different inputs, as rows of a table are: more than
 * one value differs, and so not just the one that the code gave. */
bool failures_differ_in_input(const Failure *one, const Failure *other);

/* Whether `failure` is of the kind of `old`, and at no other place in the tests. */
bool failure_is_within(const Failure *failure, const Failure *old);
