/* The process's one temporary folder, private to the user. It goes away even if gate is killed. */
#pragma once

#include "gate/base/error.h"

/* Makes a new folder in it, named after `purpose`, and returns its path, which the caller frees.
 * The first call forks, so it must come before any thread starts. */
char *scratch_folder(const char *purpose, GError **error);

/* Removes all of it. */
void scratch_remove(void);
