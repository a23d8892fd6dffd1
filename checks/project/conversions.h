#pragma once

#include "checks/check.h"

/* How `.gitattributes` wants files checked out. Arguments: `repository`, the escaped folder of a
 * view; `commit`; `files`, their places in its tree_list. The fact `files` has an object for each
 * that is converted: `file`, its place among those asked for, `eol`, `ident` and `encoding`. */
extern const Check check_conversions;
