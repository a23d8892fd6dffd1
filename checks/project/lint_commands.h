/* The commands of a script that only judge the code's text, and run none of it. */
#pragma once

#include "checks/project/command_line.h"

/* A linter, a formatter or a check of types; or a script or target that is named as one. */
bool command_only_lints(const SimpleCommand *command);
