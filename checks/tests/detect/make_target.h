/* `make test` or `make check`, for a project whose top has no other runner. */
#pragma once

#include "checks/project/tree.h"

/* The command, which the caller frees, or NULL. `has_other_suites` says that folders further down
 * have suites, whose tests a target that leaves the top may run again. */
char *make_target_detect(const Project *project, bool has_other_suites);
