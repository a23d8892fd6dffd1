/* Whether a command has left files behind, through which one test could reach another. */
#pragma once

#include "gate/sandbox/sandbox.h"

/* Before and after the command. */
void leftovers_collect(Volumes *volumes);
bool leftovers_exist(const Volumes *volumes, const SandboxOutcome *outcome);
