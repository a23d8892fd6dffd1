/* The objects of a command's repository: those that its commit and the tags reach. They are packed
 * when a command first looks for one, so starting costs the same whatever the history. */
#pragma once

#include "gate/git/reachable.h"
#include "gate/sandbox/on_demand.h"
#include "gate/sandbox/plan/volume.h"

typedef struct {
    ReachablePacks *packs;
    ObjectId commit;      /* may be none */
    const View *index_of; /* whose staged files count too, or NULL */

    /* Set by git_objects_push. */
    OnDemand *folder; /* for the sandbox's job */
    char *pack_folder;
} GitObjects;

/* Gives the workspace's `.git` an `objects` folder that borrows from `folder`. */
bool git_objects_push(GitObjects *objects, Volume *workspace, GError **error);
void git_objects_clear(GitObjects *objects);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GitObjects, git_objects_clear)

/* After the command: why it did not get them, or NULL. The caller frees it. */
char *git_objects_describe_gap(const GitObjects *objects);
