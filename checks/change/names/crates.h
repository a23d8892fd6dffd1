/* Rust's crates, and what a module may have that no file declares. */
#pragma once

#include "checks/change/names/codebase.h"

/* What other crates call the one that holds a file, or NULL. The caller frees it. */
char *crate_name_of(Codebase *codebase, const char *path);
/* Whether an import's path starts in the crate itself. */
bool crate_owns(const char *path);
/* Whether a file takes in names that gate cannot list: by a glob from another crate, or from a
 * build's output. */
bool crate_file_is_open(const Source *source);
/* Whether that is so for a module which `source` may mean by a path such as `crate::a` or `super`.
 */
bool crate_module_is_open(Codebase *codebase, const Source *source, const char *path);
