/* Which tests are for Django's runner, and not for pytest or unittest. */
#pragma once

#include "checks/project/tree.h"

/* Whether the project in `dir` would have pytest run its Django tests. */
bool django_is_left_to_pytest(const Project *project, const char *dir);
/* Whether `path` belongs to a site below `dir`, which has a runner of its own. */
bool django_has_in_site(const Project *project, const char *dir, const char *path);
