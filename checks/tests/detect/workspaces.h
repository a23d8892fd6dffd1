/* A command that runs a script in each package of a JavaScript workspace, as `pnpm -r test` does.
 */
#pragma once

#include "checks/project/tree.h"

typedef struct {
    char *dir, *run;
} WorkspaceMember;

/* The WorkspaceMember whose commands together do what `command` does in `dir`, in an array that
 * owns them. NULL if it is no such command, or if gate cannot be sure of doing all that it does. */
GPtrArray *workspace_split(const Project *project, const char *dir, const char *command);

bool workspace_members_equal(const GPtrArray *one, const GPtrArray *other);
