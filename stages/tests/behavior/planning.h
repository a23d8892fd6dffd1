/* Fills in a suite's `behavior`: first the facts of check_behavior_plan and its `spent_ms`, and
 * once the tests have run either an `obstacle`, or the `invocation`, `unit`, `calls` and
 * `changed_tests`. */
#pragma once

#include "stages/tests/run/suite.h"

/* Before the tests are traced, so that they record their calls. It leaves `behavior` NULL if there
 * is nothing to compare. */
void behavior_plan(Suite *suite);
/* While the suite still has its measurement. */
void behavior_learn_from_tests(Suite *suite);
