/* What a runner's own settings say that its test files are, as one pattern for `test_files`. */
#pragma once

#include "gate/base/text.h"

/* The caller frees what these return. They give NULL for no list, for one that gate cannot read,
 * and for one that would take the source code for tests, as a project with tests in its source
 * has. The usual names then count. */

/* Globs from the runner's folder, with the groups of JavaScript's: `*.@(js|ts)`. One that starts
 * with `!` leaves files out. */
GRegex *test_files_from_globs(Strings globs);
/* Regular expressions, to be found in a path that has a slash before it. */
GRegex *test_files_from_patterns(Strings patterns);
