/* The files that a command left in its folder (see stages/command.h). */
#pragma once

#include "gate/base/blob.h"
#include "gate/base/error.h"

#define LEAVINGS_FILE_LIMIT (256 * MIB)

/* The paths, from `folder`, of the files that were collected from the tree. The caller frees it. */
GPtrArray *leavings_collected(const char *folder);

/* One file as text. The caller frees it. */
Blob *leavings_read(const char *folder, const char *path, GError **error);

/* The module path in the text of a go.mod, or NULL. The caller frees it. */
char *leavings_go_module(const char *go_mod);
