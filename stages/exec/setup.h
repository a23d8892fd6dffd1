/* Runs `setup`, gate's own installs and then the policy's command, at most once for each side. */
#pragma once

#include "stages/exec/execution.h"

/* How `setup` went on one side, well or not. The result lasts as long as the run. */
const CommandResult *setup_result(Run *run, Side side, GError **error);

/* What a side's commands start from. The base shares what the head's `setup` made, unless that
 * opened a file which differs between them. Fails if `setup` did. */
bool setup_layers_for(Run *run, Side side, SetupLayers *setup_layers, GError **error);

/* For a side whose `setup` has not run, and that nothing needs which decides the verdict. */
void setup_limit_time(Run *run, guint64 timeout_ms);
