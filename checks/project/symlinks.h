/* The symbolic links of a commit. */
#pragma once

#include "gate/git/tree.h"

/* Linux follows no longer chain. */
enum { SYMLINK_CHAIN_LIMIT = 40 };

/* Maps each path that a link among these TreeFile points at to a list of those links' paths. The
 * caller frees it. */
GTree *symlinks_by_target(View *view, const GPtrArray *files);

/* Where `path` leads once every link in it is followed, whether or not a file is there. NULL if it
 * leaves the repository or loops. The links on the way go into the string map `passed`, which may
 * be NULL. The caller frees it. */
char *symlinks_resolve(View *view, const ObjectId *commit, const char *path, GTree *passed);

/* The decoded text of the file that `path` leads to, under the name `path`. Fails as view_read. */
Blob *symlinks_read(View *view, const ObjectId *commit, const char *path, size_t limit,
                    GError **error);
