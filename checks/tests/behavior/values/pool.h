/* What was seen or declared at each position of an input, such as "the items of the second argument
 * of `total`". Varying draws on it, and so keeps to those types. */
#pragma once

#include "checks/tests/behavior/values/value.h"

typedef GTree Pool;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, g_tree_unref)

Pool *pool_new(void);
/* Adds the value, and each of its parts. */
void pool_learn(Pool *pool, const char *position, const Value *value);
/* A list, or NULL. */
const json_t *pool_get(Pool *pool, const char *position);

/* The position of an item of `value`, which is itself at `position`. The caller frees it. */
char *pool_item_position(const Value *value, const char *position, size_t index);
