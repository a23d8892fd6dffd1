/* The dotted name that an expression stands for, through imports and plain assignments. */
#pragma once

#include "checks/syntax/shapes.h"

/* Stands for a value that the file does not name: a parameter, or a sum. */
#define NAME_UNKNOWN "?"

/* After `import os as o`, the name of `o.system` is "os.system". The caller frees each. */
char *name_of(const Syntax *syntax, TSNode expression);
char *name_of_callee(const Syntax *syntax, TSNode call);
/* A key or member as it is spelled, without quotes. */
char *name_of_key(const Syntax *syntax, TSNode key);
/* "node:fs/promises" is "fs.promises", and "math/rand/v2" is "math.rand". */
char *name_of_import(const char *module, const char *member);

/* The expression that a variable was last given; any other expression itself. */
TSNode name_follow(const Syntax *syntax, TSNode expression);
