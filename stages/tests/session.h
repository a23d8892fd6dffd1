/* The suites of a run, planned once for both test stages. */
#pragma once

#include "stages/tests/suite.h"

/* Does a stage's work on one suite. It sets `outcome` if it runs anything. */
typedef bool SuiteStep(Suite *suite, GError **error);

/* Takes `step` for every suite, side by side, and fills in the stage's result. */
bool session_run_stage(Run *run, SuiteStep *step, StageResult *result, GError **error);
