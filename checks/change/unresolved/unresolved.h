/* `change/unresolved`: new code uses a module or name that exists nowhere. */
#pragma once

#include "checks/change/names/codebase.h"

#define RULE_UNRESOLVED "change/unresolved"

/* Leaves out the names and modules in the string map `reported`. */
void unresolved_report(Codebase *codebase, GTree *reported, FindingList *findings);
