/* Runs a driver on each side, and the worker that talks to both. */
#pragma once

#include "stages/tests/run/suite.h"

/* The facts of check_behavior_search, which the caller owns. All has ended by `deadline`, a time of
 * clock_ms. */
json_t *behavior_search(const Suite *suite, gint64 deadline, GError **error);
