/* Where the head still relies on what a change broke. Each function gives a line, or 0. */
#pragma once

#include "checks/change/api/breaks.h"

/* Whether a file declares something else that a use of the name could mean. */
bool uses_has_namesake(const Break *broken, const Source *source);
unsigned uses_in_code(Codebase *codebase, const Break *broken, Source *source);

/* Whether a file describes the project as it is, which a changelog does not. */
bool uses_is_manual(const char *path);
/* `code` is from uses_code_of_manual. */
unsigned uses_in_manual(const Break *broken, const char *code);
/* The text with only its code left, on the same lines, and without the lines that the change writes
 * or that speak of the past. The caller frees it. */
char *uses_code_of_manual(Codebase *codebase, const TreeFile *file);
