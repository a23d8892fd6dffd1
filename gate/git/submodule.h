/* Finds the repositories of submodules in the user's clone, without reading `.gitmodules`. */
#pragma once

#include "gate/git/view.h"

enum { SUBMODULE_DEPTH_LIMIT = 8 };

/* A view of the repository that is checked out at this very path of the working tree, or NULL. */
View *submodule_open_checked_out(const View *top, const char *path);

/* A view that has `commit`, or NULL: of the repository at `path`, or else of one that the clone
 * keeps for a submodule which has moved, or is gone or not checked out. */
View *submodule_open(const View *top, const char *path, const ObjectId *commit);

/* Makes what was written to the view of a submodule known to submodule_open. */
bool submodule_remember(const View *top, const View *submodule, GError **error);
