/* Loops over the two kinds of list that gate uses. A NULL list is an empty one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A borrowed, NULL-terminated list of strings. */
typedef const char *const *Strings;

#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* FOR_EACH(const Finding, finding, findings) visits each element of a GPtrArray. */
#define FOR_EACH(Type, item, array)                                                                \
    for (Type * item, *item##_index = NULL;                                                        \
         (item = list_at(array, GPOINTER_TO_SIZE(item##_index))) != NULL;                          \
         item##_index = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(item##_index) + 1))

#define FOR_EACH_STRING(item, strings)                                                             \
    for (const char *item, *const *item##_next = (Strings)(strings);                               \
         item##_next != NULL && (item = *item##_next) != NULL; item##_next++)

/* Visits a table of pointers that ends with NULL. */
#define FOR_EACH_ROW(Type, row, table)                                                             \
    for (const Type *row, *const *row##_next = table;                                              \
         row##_next != NULL && (row = *row##_next) != NULL; row##_next++)

/* Visits a GTree in the order of its keys. */
#define FOR_EACH_NODE(node, tree)                                                                  \
    for (GTreeNode *node = g_tree_node_first(tree); node != NULL; node = g_tree_node_next(node))

static inline size_t list_length(const GPtrArray *array)
{
    return array == NULL ? 0 : array->len;
}

/* NULL past the end. */
static inline void *list_at(const GPtrArray *array, size_t index)
{
    return array != NULL && index < array->len ? array->pdata[index] : NULL;
}

static inline bool strings_empty(Strings strings)
{
    return strings == NULL || strings[0] == NULL;
}

static inline bool strings_contain(Strings strings, const char *wanted)
{
    return strings != NULL && wanted != NULL && g_strv_contains(strings, wanted);
}

/* A map that owns copies of its keys. A tree, because input can make g_str_hash collide. */
GTree *string_map_new(GDestroyNotify free_value);
void string_map_put(GTree *map, const char *key, void *value);
bool string_map_has(GTree *map, const char *key);
/* For a map that is used as a set. False if it had the key already. */
bool string_map_add(GTree *map, const char *key);
/* For a map of counts: adds one, and gives the count before that. */
size_t string_map_tally(GTree *map, const char *key);
/* How many keys both have. The time follows the size of the first. */
unsigned string_map_count_shared(GTree *few, GTree *many);

/* A string map to a GPtrArray of the items that have that key. It borrows the items. */
GTree *list_map_new(void);
/* The key's list, which is made if there is none. */
GPtrArray *list_map_at(GTree *map, const char *key);
void list_map_add(GTree *map, const char *key, const void *item);

/* Negative, zero or positive, as strcmp. */
#define THREE_WAY(left, right) (((left) > (right)) - ((left) < (right)))

/* Orders a GPtrArray of strings, for g_ptr_array_sort. */
int list_compare_strings(const void *left, const void *right);

bool list_has_string(const GPtrArray *array, const char *wanted);

/* The strings of `array` with `separator` between them. The caller frees it. */
char *list_join(const GPtrArray *array, const char *separator);
