/* Carries Go's build cache from one command to the next, so that only the first compiles the
 * standard library. Each side has its own: what the head's code wrote never reaches the base. */
#pragma once

#include "gate/git/checkout.h"
#include "gate/sandbox/plan/volume.h"
#include "stages/exec/command.h"

/* Makes sure that a Go project has the cache as a volume. */
void build_cache_add_volume(Volumes *volumes, const Checkout *tree);
/* Before and after a command. */
void build_cache_mount(Run *run, const Command *command, Volumes *volumes);
void build_cache_save(Run *run, const Command *command, const Volumes *volumes);
