/* Packs of just the objects that a commit and the tags reach. The user's own packs also hold
 * stashes, unpushed branches and whatever was ever staged. */
#pragma once

#include "gate/git/view.h"

typedef struct ReachablePacks ReachablePacks;

/* `shared`, which may be none, is an ancestor of every commit that will be asked for: its history
 * is packed only once. Borrows the view. Nothing is read yet. */
ReachablePacks *reachable_packs_new(const View *view, const ObjectId *shared);
void reachable_packs_free(ReachablePacks *packs);

/* Links the packs for `commit`, which may be none, into `folder`, and makes them if need be. `more`
 * is NULL or has the ids of further objects, one on each line. Thread-safe. */
bool reachable_packs_link(ReachablePacks *packs, const ObjectId *commit, const char *more,
                          const char *folder, GError **error);
