/* String maps as the checks use them: as an index from a key to a list, and as a set. */
#pragma once

#include "gate/base/list.h"

/* A string map to a GPtrArray of the items that have that key. It borrows the items. */
static inline GTree *list_map_new(void)
{
    return string_map_new((GDestroyNotify)g_ptr_array_unref);
}

/* The key's list, which is made if there is none. */
static inline GPtrArray *list_map_at(GTree *map, const char *key)
{
    GPtrArray *list = g_tree_lookup(map, key);
    if (list == NULL)
        string_map_put(map, key, list = g_ptr_array_new());
    return list;
}

static inline void list_map_add(GTree *map, const char *key, const void *item)
{
    g_ptr_array_add(list_map_at(map, key), (void *)item);
}

/* How many keys both have. The time follows the size of the first. */
static inline unsigned string_map_count_shared(GTree *few, GTree *many)
{
    unsigned shared = 0;
    FOR_EACH_NODE(node, few)
        shared += string_map_has(many, g_tree_node_key(node));
    return shared;
}
