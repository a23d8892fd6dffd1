#pragma once

#include "checks/check.h"

/* Finds the credentials that a change adds.
 * Arguments: `worktree`, true if the head is not a commit of the user's.
 * Facts: `found`, `files` (distinct blobs searched), `bytes`, and `read`, a map of the files. */
extern const Check check_secrets;
