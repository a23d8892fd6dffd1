#pragma once

#include "gate/sandbox/inside/state/inside.h"

/* Finishes the set-up, runs the command, watches it to its end and copies its results out. */
bool init_run(Inside *inside, GError **error);
