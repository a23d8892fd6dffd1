#include "gate/base/pairing.h"

#include "gate/base/list.h"

Unpaired *unpaired_new(void)
{
    return string_map_new((GDestroyNotify)g_queue_free);
}

void unpaired_add(Unpaired *unpaired, const char *key, void *item)
{
    if (key == NULL)
        return;
    if (!string_map_has(unpaired, key))
        string_map_put(unpaired, key, g_queue_new());
    g_queue_push_tail(g_tree_lookup(unpaired, key), item);
}

void *unpaired_peek(Unpaired *unpaired, const char *key)
{
    GQueue *items = key != NULL ? g_tree_lookup(unpaired, key) : NULL;
    return items != NULL ? g_queue_peek_head(items) : NULL;
}

void *unpaired_take(Unpaired *unpaired, const char *key)
{
    return unpaired_peek(unpaired, key) != NULL ? g_queue_pop_head(g_tree_lookup(unpaired, key))
                                                : NULL;
}
