/* Looks into a folder of the host without following links, which a change may have put there. */
#pragma once

#include "gate/base/list.h"

/* `name` in `folder`, which is empty for the top. The caller frees it. */
char *path_patterns_join(const char *folder, const char *name);

/* The names in `folder` below `top`, or NULL. The caller frees the array. */
GPtrArray *path_patterns_list(const char *top, const char *folder);

/* Adds the paths, from `top`, that match from `folder` down. `*` matches within one name. */
void path_patterns_expand(const char *top, const char *folder, Strings patterns, GPtrArray *found);
