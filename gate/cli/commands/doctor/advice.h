/* The line to add to the policy for a command that failed. The caller frees it; NULL if gate knows
 * of none. */
#pragma once

#include "stages/tests/trial.h"

/* For a limit or a host. `owner` is "setup", or NULL for the policy's own `sandbox`. */
char *advice_for_command(const CommandResult *result, const char *owner);
char *advice_for_tests(const TestTrial *trial);
