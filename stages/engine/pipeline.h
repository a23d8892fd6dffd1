#pragma once

#include "stages/engine/run.h"

/* Runs the selected stages and leaves `run->report` judged, concluded and scrubbed. A stage that
 * fails is part of the report; false means only that a signal came. */
bool pipeline_run(Run *run, GError **error);
