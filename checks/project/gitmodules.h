/* Where a commit's submodules come from. */
#pragma once

#include "gate/git/view.h"

#define GITMODULES ".gitmodules"

/* A string map from each submodule's path to its URL, without a last `.git` or slash. Where the
 * file gives several for one path, all are there, with spaces between them. It is empty if the
 * commit has no such file. The caller frees it. */
GTree *gitmodules_read(View *view, const ObjectId *commit, GError **error);
