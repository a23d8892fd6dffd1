#pragma once

#include "checks/tests/behavior/values/material.h"

/* An input that was seen, marked so that varying and shrinking keep to its types: those that the
 * pool has samples of, or else what it looks like. Under an argument that `is_typed`, what no
 * sample explains stays as it is. The caller owns it.
 *
 * A collection `is_fixed` in size, `is_record` with fields, or `is_table` with any keys. A pair
 * `is_required`. */
Value *conform_input(const Material *material, const Value *input);
