#include "gate/base/list.h"

#include <string.h>

static int compare_keys(const void *left, const void *right, G_GNUC_UNUSED void *data)
{
    return strcmp(left, right);
}

GTree *string_map_new(GDestroyNotify free_value)
{
    return g_tree_new_full(compare_keys, NULL, g_free, free_value);
}

void string_map_put(GTree *map, const char *key, void *value)
{
    g_tree_insert(map, g_strdup(key), value);
}

bool string_map_has(GTree *map, const char *key)
{
    return g_tree_lookup_node(map, key) != NULL;
}

bool string_map_add(GTree *map, const char *key)
{
    if (string_map_has(map, key))
        return false;
    string_map_put(map, key, NULL);
    return true;
}

int list_compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

char *list_join(const GPtrArray *array, const char *separator)
{
    GString *joined = g_string_new(NULL);
    for (size_t i = 0; i < list_length(array); i++)
        g_string_append_printf(joined, "%s%s", i > 0 ? separator : "", (char *)array->pdata[i]);
    return g_string_free(joined, FALSE);
}
