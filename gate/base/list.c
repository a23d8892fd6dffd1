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

size_t string_map_tally(GTree *map, const char *key)
{
    size_t before = GPOINTER_TO_SIZE(g_tree_lookup(map, key));
    string_map_put(map, key, GSIZE_TO_POINTER(before + 1));
    return before;
}

GTree *list_map_new(void)
{
    return string_map_new((GDestroyNotify)g_ptr_array_unref);
}

GPtrArray *list_map_at(GTree *map, const char *key)
{
    GPtrArray *list = g_tree_lookup(map, key);
    if (list == NULL)
        string_map_put(map, key, list = g_ptr_array_new());
    return list;
}

void list_map_add(GTree *map, const char *key, const void *item)
{
    g_ptr_array_add(list_map_at(map, key), (void *)item);
}

unsigned string_map_count_shared(GTree *few, GTree *many)
{
    unsigned shared = 0;
    FOR_EACH_NODE(node, few)
        shared += string_map_has(many, g_tree_node_key(node));
    return shared;
}

bool list_has_string(const GPtrArray *array, const char *wanted)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)array, wanted, g_str_equal, NULL);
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
