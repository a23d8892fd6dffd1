/* A command's build as it stood before the first test ran, and commands that start from part of it.
 * It is hostile, so only its names and times are looked at. */
#pragma once

#include "gate/git/checkout.h"
#include "gate/sandbox/sandbox.h"
#include "stages/exec/command.h"

struct Snapshot {
    char *folder;
    const Checkout *tree;
    GTree *files; /* the path of all that the build wrote, to its time: a gint64 of nanoseconds */
    /* Each file of the change, to when the build first opened it; or to G_MAXINT64. */
    GTree *opened;
    gint64 duration_ms;
};

/* The files of the change that a command with a snapshot watches. The caller frees them. */
GStrv snapshot_list_watched(const Run *run, const Checkout *tree);
/* NULL if the outcome has none, or if the build has altered a file of the tree. */
Snapshot *snapshot_read(const char *folder, const Checkout *tree, Strings watched,
                        const SandboxOutcome *outcome);
void snapshot_free(Snapshot *snapshot);

/* A `build` for a command on `commit`, with only the `kept` files. Whatever differs in that commit
 * is newer than all of them, and nothing else is. NULL if that cannot be had. */
GTree *snapshot_start(Run *run, const Snapshot *snapshot, const GPtrArray *kept,
                      const ObjectId *commit);
