/* Runs the policy's `setup`, at most once for each side. */
#pragma once

#include "stages/commands/execution.h"

/* How `setup` went on one side, well or not. The result lasts as long as the run. */
const CommandResult *preparation_result(Run *run, Side side, GError **error);

/* What a side's commands start from. The base shares what the head's `setup` made, unless that
 * opened a file which differs between them. Fails if `setup` did. */
bool preparation_ground(Run *run, Side side, Ground *ground, GError **error);
