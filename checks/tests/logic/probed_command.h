#pragma once

#include "checks/tests/runners/invocation.h"

/* Takes out of a test command the linters, which would refuse the probes, and keeps it from
 * dropping JavaScript's preload. */
void probed_command_adapt(Invocation *invocation);
