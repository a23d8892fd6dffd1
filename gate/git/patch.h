#pragma once

#include "gate/git/view.h"

/* What `git apply` takes to get from one commit to the other. The caller frees it. */
GString *patch_between(View *view, const ObjectId *before, const ObjectId *after, GError **error);

/* Whether the .gitignore files of `commit` would keep a new file at `path` out of a commit. */
bool patch_path_is_ignored(View *view, const ObjectId *commit, const char *path);
