#pragma once

#include "gate/sandbox/plan/plan.h"
#include "gate/sandbox/sandbox.h"

/* Set inside every sandbox, to the name of its level. */
#define SANDBOX_VARIABLE "GATE_SANDBOX"

/* Decides what the command sees: the system, toolchains, variables and ports. */
Plan *planner_plan(const SandboxJob *job, Method method, const char *prefix, GError **error);
