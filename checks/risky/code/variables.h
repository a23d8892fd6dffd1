#pragma once

#include "checks/risky/code/program.h"

/* Fills the program's scopes from its imports, parameters and assignments. */
bool variables_read(Program *program, const Scan *scan, GError **error);
