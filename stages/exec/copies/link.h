/* Tests that import an installed copy of the project would run the same code on both sides. So the
 * copy's files become links to those of the tree, whichever commit that is. */
#pragma once

#include "stages/exec/copies/stale_build.h"
#include "stages/exec/execution.h"

typedef struct {
    Run *run;
    const Checkout *head, *base;
    const SandboxSettings *settings;
    const GPtrArray *installed; /* or NULL */
    const SetupLayers *setup_layers;
} CopyContext;

/* Puts a layer of links on each volume that has a copy which `setup` did not make anew. If links
 * cannot stand for what the change alters, `stale` says so. */
bool copies_link(const CopyContext *context, Volumes *volumes, StaleCopy *stale, GError **error);
