/* Tests that import an installed copy of the project would run the same code on both sides. So the
 * copy's files become links to those of the tree, whichever commit that is. */
#pragma once

#include "gate/git/checkout.h"
#include "gate/sandbox/plan/volume.h"
#include "stages/exec/copies/stale_build.h"

typedef struct {
    Run *run;
    const char *workspace;
    const Checkout *head, *base;
    const SandboxSettings *settings;
    const GPtrArray *installed; /* or NULL */
    GTree *setup_layers;        /* a volume's path to the Layer that `setup` made of it, or NULL */
    bool has_own_python;        /* from `setup` */
} CopyContext;

/* Puts a layer of links on each volume that has a copy which `setup` did not make anew. If links
 * cannot stand for what the change alters, `stale` says so. */
bool copies_link(const CopyContext *context, Volumes *volumes, StaleCopy *stale, GError **error);
