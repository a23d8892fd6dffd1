/* How far each file is from the changed ones along imports. It goes by the names in imports and
 * resolves none: good enough to order tests, and never used to drop one. */
#pragma once

#include "checks/project/tree.h"

typedef struct {
    unsigned distance;  /* 1 if it imports a changed file itself */
    const char *source; /* that file; borrowed from `sources` */
} ImportPath;

/* A string map from the paths below `dir` to ImportPath. `sources` holds paths. */
GTree *imports_trace(const Project *project, const char *dir, const GPtrArray *sources);

/* What other files call this one: "cart" for cart.py and for cart/index.js. The caller frees it. */
char *imports_module_name(const char *path);
