/* What the suites add to the report's account of the changed files. */
#pragma once

#include "stages/tests/run/suite.h"

/* After the last test stage. Raises `change/submodule` for a new commit that no suite ran with. */
void accounts_credit_suites(const GPtrArray *suites, Run *run, StageResult *result);
