/* Runs each linter once, on every file that it checks, for `gate doctor --run`. */
#pragma once

#include "stages/lint/linter_run.h"

bool linters_try(Run *run, void (*visit)(const LinterRun *lint, void *data), void *data,
                 GError **error);
