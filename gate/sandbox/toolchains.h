/* Finds what of the host must be shown for the caller's programs to run. A folder that may hold
 * anything else, such as a home, is never among it. */
#pragma once

#include "gate/base/list.h"

/* Each adds paths to `shown`, none of them in the `workspace`. */
void toolchains_of_caller(const char *workspace, Strings argv, GPtrArray *shown);
/* The interpreter that a Python virtual environment at `folder`, if there is one, was made from. */
void toolchains_of_virtual_environment(const char *folder, const char *workspace, GPtrArray *shown);

/* The caller's home if it lies in /usr, which is shown, or else NULL. */
const char *toolchains_home_in_system(void);

/* NAME=value for the version managers, which would look for their files in the new home. */
GStrv toolchains_variables(void);
