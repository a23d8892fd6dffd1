/* Carries a build cache, such as Go's, from one command to the next, so that only the first
 * compiles the standard library. Each side has its own: what the head's code wrote never reaches
 * the base. */
#pragma once

#include "gate/git/checkout.h"
#include "gate/sandbox/plan/volume.h"
#include "stages/exec/command.h"

/* Makes sure that the build caches of the tree's package managers are volumes. */
void build_cache_add_volumes(Volumes *volumes, const Checkout *tree);
/* Before and after a command. */
void build_cache_mount(Run *run, const Command *command, Volumes *volumes);
void build_cache_save(Run *run, const Command *command, const Volumes *volumes);

/* A command's own build: for the workspace and each cache, the Layer list that takes a later
 * command to where this one ended. No other command sees it. */
GTree *build_cache_keep(const Command *command, const Volumes *volumes);
