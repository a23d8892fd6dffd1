/* The parent's side of one sandbox: its output, its clock, its way out to the network. */
#pragma once

#include "gate/sandbox/plan/plan.h"
#include "gate/sandbox/sandbox.h"

/* `method_failed` is set if the sandbox could not be made in the plan's way: nothing has run then,
 * and another way may work. */
SandboxOutcome *supervisor_run(const SandboxJob *job, Plan *plan, bool *method_failed,
                               GError **error);
