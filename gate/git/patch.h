#pragma once

#include "gate/git/view.h"

/* What `git apply` takes to get from one commit to the other. The caller frees it. */
GString *patch_between(View *view, const ObjectId *before, const ObjectId *after, GError **error);

/* The same for the content of one file, whatever its mode. NULL if there is no difference. */
GString *patch_of_file(const char *path, const Blob *before, const Blob *after);
/* `other` with the edits that lead from `before` to `after`; NULL if they conflict with its own. */
Blob *patch_carry_over(const Blob *before, const Blob *after, const Blob *other);

/* Whether the .gitignore files of `commit` would keep a new file at `path` out of a commit. */
bool patch_path_is_ignored(View *view, const ObjectId *commit, const char *path);
