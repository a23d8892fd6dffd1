/* The checkouts of one run: the head's in full, and every other commit as a difference. */
#pragma once

#include "gate/git/checkout.h"
#include "gate/git/reachable.h"
#include "gate/sandbox/plan/volume.h"
#include "stages/exec/command.h"

/* Where commands see the tree: at the checkout's own path, since installed packages and build
 * folders hold it. */
const char *trees_path(const Run *run);

/* Each is made on first use, and lasts as long as the run. */
const Checkout *trees_of_side(Run *run, Side side, GError **error);
/* `commit` as a difference from `parent`, or `parent` itself if that is the commit. */
const Checkout *trees_over(Run *run, const Checkout *parent, const ObjectId *commit,
                           GError **error);
/* Writes that difference again, for all later commands, so that its files are the newest. */
bool trees_renew(Run *run, const Checkout *parent, const ObjectId *commit);

/* Lays one checkout's own folder over the workspace. `installed` and `made`, which may be NULL, are
 * what lies below it untracked: that stays in view, even in a folder that the checkout lacks. */
void trees_push(Volume *workspace, const Checkout *checkout, const GPtrArray *installed,
                const Layer *made);
/* Of the objects that these commits reach. They last as long as the run. */
ReachablePacks *trees_packs(Run *run);

/* Whether commands on `commit` get the submodule at `path`, and those within it, at the very
 * commits that the trees name. */
bool trees_have_submodule(Run *run, const ObjectId *commit, const char *path);

/* What the checkout lacks, with the remedy, or NULL. The caller frees it. */
char *trees_describe_gap(const Checkout *checkout);
