/* The `paths` of tsconfig.json and jsconfig.json. */
#pragma once

#include "checks/change/names/codebase.h"

/* What an import in `folder` stands for, as in "./src/a" for "@/a": a path from the top, which the
 * caller frees. NULL unless one alias leads to one folder that is there. */
char *alias_resolve(Codebase *codebase, const char *folder, const char *name);
