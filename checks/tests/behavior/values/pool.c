#include "checks/tests/behavior/values/pool.h"

enum { POSITIONS_LIMIT = 20000, VALUES_LIMIT = 120, KEY_LIMIT = 40 };

Pool *pool_new(void)
{
    return string_map_new((GDestroyNotify)json_decref);
}

char *pool_item_position(const Value *value, const char *position, size_t index)
{
    g_autofree char *of_variant =
        json_object_get(value, "variant") != NULL
            ? g_strdup_printf("%s|%lld", position, json_get_int(value, "variant"))
            : NULL;
    position = of_variant ?: position;
    if (value_is(value, "call"))
        return g_strdup_printf("%s %s|%lld()", json_get_text(value, "path") ?: json_get_text(value, "owner") ?: "",
                               value_name(value), json_get_int(value, "variant"));
    if (value_is(value, "steps"))
        return g_strconcat(value_name(value_at(value, 0)), index == 0 ? " new" : " steps", NULL);
    if (value_is(value, "argument"))
        return g_strdup_printf("%s%lld", position, json_get_int(value, "at"));
    if (json_get_bool(value, "is_table"))
        return g_strconcat(position, "{}", NULL);
    if (value_is(value, "pair") && index > 0 && g_str_has_suffix(position, "{}"))
        return g_strconcat(position, " value", NULL);
    if (value_is(value, "pair") && index > 0)
        return g_strdup_printf("%s.%.*s", position, KEY_LIMIT,
                               json_string_value(value_at(value, 0)) ?: "");
    if (value_is(value, "pair"))
        return g_strconcat(position, " key", NULL);
    if (json_get_bool(value, "is_fixed") && index < value_size(value))
        return g_strdup_printf("%s[%zu]", position, index);
    return g_strconcat(position, "[]", NULL);
}

void pool_learn(Pool *pool, const char *position, const Value *value)
{
    if (!string_map_has(pool, position) && g_tree_nnodes(pool) < POSITIONS_LIMIT)
        string_map_put(pool, position, json_array());
    json_t *values = g_tree_lookup(pool, position);
    if (json_lists(values, value))
        return;
    if (json_array_size(values) < VALUES_LIMIT)
        json_array_append(values, (Value *)value);
    for (size_t i = 0; i < value_size(value); i++) {
        g_autofree char *inner = pool_item_position(value, position, i);
        pool_learn(pool, inner, value_at(value, i));
    }
}

const json_t *pool_get(Pool *pool, const char *position)
{
    return g_tree_lookup(pool, position);
}
