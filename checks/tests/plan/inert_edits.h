/* Edits that change nothing about how other files are built, such as those inside a function's
 * body. */
#pragma once

#include "checks/project/tree.h"
#include "checks/tests/runners/runner.h"

/* The paths of such ChangedFile, among those of `follows_inert`. `products` may be NULL. */
json_t *inert_edits_list(View *view, const GPtrArray *files, const Products *products);
