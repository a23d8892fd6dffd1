#pragma once

#include "checks/ci/commands/command.h"

/* The variables that a command's result may depend on, as an object that the caller owns. One that
 * must not or cannot be copied, such as a secret, is null. */
json_t *ci_variables_of(const CiCommand *command);
