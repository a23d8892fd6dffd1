/* What a JavaScript module takes and gives, apart from its import statements: CommonJS, and what it
 * exports again. */
#pragma once

#include "checks/change/names/source.h"
#include "checks/syntax/shapes.h"

/* For each node that has children. */
void script_modules_read(Source *source, const Syntax *syntax, TSNode node);
/* Once the leaves are read. */
void script_modules_finish(Source *source);
