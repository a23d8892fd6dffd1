/* A command's variables. They are built from nothing, never filtered from the caller's. */
#pragma once

#include "gate/sandbox/plan/plan.h"
#include "gate/sandbox/sandbox.h"

GStrv environment_build(const SandboxJob *job, const Plan *plan);

/* Adds the files of trusted certificates that the passed variables name. */
void environment_list_certificates(GPtrArray *paths);
