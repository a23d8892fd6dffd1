/* Makes a new input from an old one. The caller owns what these return. */
#pragma once

#include "checks/tests/behavior/values/material.h"

Value *vary_input(Material *material, const Value *input);

/* An integer stays one, unless the material mixes them. */
Value *vary_number(const Material *material, const Value *number);
Value *vary_date(const Material *material, const Value *date);
/* `position` is its place in the pool. */
Value *vary_text(const Material *material, const char *text, const char *position);
/* Text that a regular expression may well match. It knows the usual syntax, and guesses at the
 * rest.
 */
char *vary_match(const Material *material, const char *pattern);
