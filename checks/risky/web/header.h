/* What stands before a function's body, and so tells a framework how to call it. */
#pragma once

#include "checks/syntax/shapes.h"

/* The latest run of decorators that a walk has passed. It starts as zero. */
typedef struct {
    uint32_t start, end;
} Decorators;
void decorators_note(Decorators *decorators, const Syntax *syntax, TSNode node);

/* For the function being visited: its decorators, or the variable or call that it is given to, and
 * its signature. Borrowed from the file, and cut at a limit. */
Blob header_of(const Syntax *syntax, Trail trail, const Decorators *decorators);

/* The call that the function being visited is an argument or the block of, if any. */
TSNode callback_taker(const Syntax *syntax, Trail trail);
