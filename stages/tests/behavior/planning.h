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

/* The `kept` of check_behavior_search. The caller owns the list. */
json_t *behavior_list_kept(const Run *run);
/* Why a function was not compared, for an error of a worker or a command. */
const char *behavior_explain(const GError *error);
