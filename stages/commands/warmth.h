/* Carries Go's build cache from one command to the next, so that only the first compiles the
 * standard library. Each side has its own: what the head's code wrote never reaches the base. */
#pragma once

#include "gate/git/checkout.h"
#include "gate/sandbox/volume.h"
#include "stages/command.h"

/* Makes sure that a Go project has the cache as a volume. */
void warmth_add_volume(Volumes *volumes, const Checkout *tree);
/* Before and after a command. */
void warmth_lend(Run *run, const Command *command, Volumes *volumes);
void warmth_keep(Run *run, const Command *command, const Volumes *volumes);
