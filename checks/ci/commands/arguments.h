/* The arguments of a runner or a linter that bear on what it checks. */
#pragma once

#include "checks/ci/commands/command.h"

/* Its arguments as written, without those that only shape the output, measure coverage or spread
 * the work: gate sees to these, and they often need plugins. The caller frees them. */
GStrv ci_arguments(const CiCommand *command);

/* Those of `command` that change what is checked and that `other` lacks, with spaces between them.
 * The caller frees the text, which may be empty. */
char *ci_arguments_beyond(const CiCommand *command, const CiCommand *other);

/* An option of `command` that checks something, that ci_arguments drops all the same, and that
 * `other` lacks; or NULL. The caller frees it. */
char *ci_dropped_check(const CiCommand *command, const CiCommand *other);

/* Whether they check the same. */
bool ci_commands_agree(const CiCommand *one, const CiCommand *other);
