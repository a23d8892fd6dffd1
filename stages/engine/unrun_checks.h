#pragma once

#include "stages/engine/run.h"

/* Names the checks of the base's CI that gate does not run, in the stage's remark and under
 * `ci_not_run` in its details. That holds nothing, so it cannot fail. */
void unrun_checks_remark(Run *run, StageResult *result);
