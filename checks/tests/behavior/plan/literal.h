/* The values that source code spells out. None is ever a secret: varied, it would get past the
 * scrubber. */
#pragma once

#include "checks/tests/behavior/plan/modules.h"

/* NULL unless the expression, which is from the module's text, is plain data. The caller owns it.
 */
Value *literal_parse(const Module *module, const char *expression);

/* Adds to `calls` those of `name` that the module's documentation shows. */
void literal_find_examples(const Module *module, const char *name, json_t *calls);

/* Adds what a part of the module spells out to the `numbers`, `texts` and `patterns` of
 * `constants`. */
void literal_collect(const Module *module, bool is_base, const Hunks *hunks, TSNode node,
                     json_t *constants);
