#pragma once

#include "gate/git/view.h"

/* Commits the user's working tree, untracked files included and ignored ones not, on top of `head`
 * in the view. With nothing uncommitted, `made` is `head`. */
bool worktree_snapshot(View *view, const ObjectId *head, ObjectId *made, GError **error);
