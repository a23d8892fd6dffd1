/* Where a commit's submodules come from. */
#pragma once

#include "gate/git/view.h"

#define GITMODULES ".gitmodules"

/* A string map from each submodule's path to its URL, without a last `.git` or slash. Where the
 * file gives several for one path, all are there, with spaces between them. The caller frees it. */
GTree *gitmodules_parse(const Blob *file, GError **error);
/* The same for a commit; empty if it has no such file. */
GTree *gitmodules_read(View *view, const ObjectId *commit, GError **error);
