/* The user's working tree, as `git add -A` would see it. It is read and never written. */
#pragma once

#include "gate/git/view.h"

/* Commits the working tree, untracked files included and ignored ones not, on top of `head` in the
 * view. So does each submodule. With nothing uncommitted, `made` is `head`. */
bool worktree_snapshot(View *view, const ObjectId *head, ObjectId *made, GError **error);

/* Whether such a snapshot would differ from `head`. It stores nothing. */
bool worktree_differs(View *view, const ObjectId *head, bool *differs, GError **error);

/* Takes the paths that Git does not ignore out of the array. */
void worktree_keep_ignored(View *view, GPtrArray *paths);
