/* The files that a command left in its folder (see stages/exec/command.h). */
#pragma once

#include "gate/base/blob.h"
#include "gate/base/error.h"

#define OUTPUT_FILE_LIMIT (256 * MIB)

/* The paths, from `folder`, of the files that were collected from the tree. The caller frees it. */
GPtrArray *output_files_collected(const char *folder);

/* One file as text. The caller frees it. */
Blob *output_file_read(const char *folder, const char *path, GError **error);

/* The module path in the text of a go.mod, or NULL. The caller frees it. */
char *go_module_path(const char *go_mod);
