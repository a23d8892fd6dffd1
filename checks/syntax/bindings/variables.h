#pragma once

#include "checks/syntax/shapes.h"

/* Fills the syntax's scopes from its imports, parameters and assignments. */
bool variables_read(Syntax *syntax, GError **error);
