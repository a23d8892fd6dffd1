/* Whether a package is declared. Any mention in a manifest or lockfile counts, in whatever format,
 * since a doubt must not hold a change. */
#pragma once

#include "checks/change/names/codebase.h"

/* `name` is as the code imports it. */
bool manifests_mention(Codebase *codebase, Family family, const char *name);
bool manifests_exist(Codebase *codebase, Family family);
bool manifests_include(Family family, const char *path);
