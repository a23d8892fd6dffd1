/* For runners that run whatever files and folders their command names. */
#pragma once

#include "checks/tests/runners/script.h"

/* Sets `test_files` from the arguments that `is_target` picks; `in_folder` is the glob of what runs
 * in a folder. If the files cannot be known, gate chooses none. False if there are no targets. */
bool targets_read(Invocation *invocation, ArgumentTest *is_target, const char *in_folder);

/* Appends the command's arguments, with the selection's files in place of its targets. */
void targets_write(GString *script, const Invocation *invocation, const Selection *selection,
                   ArgumentTest *is_target);
