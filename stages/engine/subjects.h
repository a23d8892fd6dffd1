#pragma once

#include "stages/engine/run.h"

/* If the change is held, or would be without its approvals, sets what a decision about it rests on:
 * the report's `diff`, and the `subject` of each such finding. One that is not set never lasts. */
void subjects_identify(Run *run);
