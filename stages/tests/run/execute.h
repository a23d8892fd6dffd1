/* Runs a suite's scenarios. They are queued, then run side by side. The suite owns the runs. */
#pragma once

#include "stages/tests/run/suite.h"

/* The scenario's run if it is queued or done, or NULL. */
const TestRun *suite_find_run(const Suite *suite, Scenario scenario);
/* The same, queued now if need be. */
const TestRun *suite_queue(Suite *suite, Scenario scenario);

/* False if a command could not be run, or its results could not be read. */
bool suite_run_queued(Suite *suite, GError **error);
/* Both steps; NULL on failure. */
const TestRun *suite_run(Suite *suite, Scenario scenario, GError **error);
