#pragma once

#include "checks/tests/behavior/values/pool.h"

/* At most `limit` values of the same type that each cost less, the cheapest first. The caller frees
 * the array. */
GPtrArray *shrink_candidates(const Value *value, size_t limit);
/* The same input with one number or text that was never seen in its place replaced by one that was.
 * When none of these will do, all that is unusual about the input matters. */
GPtrArray *shrink_to_usual(Pool *pool, const Value *input);
