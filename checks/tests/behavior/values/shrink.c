#include "checks/tests/behavior/values/shrink.h"

#include <math.h>

enum { CUTS_LIMIT = 24, USUAL_LIMIT = 3, USUAL_COST = 40 };

static GPtrArray *values_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
}

static void shrink_number(const Value *value, GPtrArray *out)
{
    double number = json_number_value(value);
    double unit = pow(10, floor(log10(fmax(fabs(number), 1))));
    const double simpler[] = {0,
                              1,
                              2,
                              10,
                              fabs(number),
                              trunc(number),
                              trunc(number / unit) * unit,
                              trunc(number / 2),
                              trunc(number * 0.9),
                              round(number * 10) / 10,
                              round(number * 100) / 100,
                              number - 1};
    for (size_t i = 0; fabs(number) < 1e18 && i < G_N_ELEMENTS(simpler); i++)
        g_ptr_array_add(out, json_is_real(value) ? json_real(simpler[i] + 0)
                                                 : json_integer((json_int_t)simpler[i]));
}

static Value *cut_text(const char *text, size_t start, size_t end, const char *between)
{
    return json_sprintf("%.*s%s%s", (int)(g_utf8_offset_to_pointer(text, (glong)start) - text),
                        text, between, g_utf8_offset_to_pointer(text, (glong)end));
}

/* Takes out all of it, then each half, each quarter and so on. */
static void shrink_by_cutting(const Value *value, size_t first, GPtrArray *out)
{
    const char *text = json_string_value(value);
    size_t size = text != NULL ? (size_t)g_utf8_strlen(text, -1) : value_size(value);
    for (size_t width = size - MIN(first, size); width > 0 && size / width <= CUTS_LIMIT;
         width /= 2) {
        for (size_t start = first; start < size; start += width) {
            size_t end = MIN(start + width, size);
            g_ptr_array_add(out, text != NULL ? cut_text(text, start, end, "")
                                              : value_splice(value, start, end, NULL));
            if (text != NULL)
                g_ptr_array_add(out, cut_text(text, start, end, "a"));
        }
    }
}

static bool may_lose(const Value *value, const Value *item)
{
    if (value_is(value, "call"))
        return json_get_bool(item, "is_optional");
    return value_is_keyed(value) && !json_get_bool(item, "is_required");
}

static void shrink(const Value *value, GPtrArray *out)
{
    bool has_any_size = strings_contain(
        STRINGS("text", "list", "stream", "set", "frozenset", "steps"), value_tag(value));
    if (json_is_number(value))
        shrink_number(value, out);
    else if (has_any_size && !json_get_bool(value, "is_fixed"))
        shrink_by_cutting(value, value_is(value, "steps"), out);
    for (size_t i = 0; i < MIN(value_size(value), CUTS_LIMIT); i++) {
        bool is_key = value_is(value, "pair") && i == 0;
        if (may_lose(value, value_at(value, i)))
            g_ptr_array_add(out, value_replace(value, i, NULL));
        if (value_is(value, "date") && i > 2)
            g_ptr_array_add(out, value_replace(value, i, json_integer(0)));
        g_autoptr(GPtrArray) parts = values_new();
        if (!is_key && !value_is(value, "date") && !value_is(value, "choice"))
            shrink(value_at(value, i), parts);
        FOR_EACH(Value, part, parts)
            g_ptr_array_add(out, value_replace(value, i, json_incref(part)));
    }
}

GPtrArray *shrink_candidates(const Value *value, size_t limit)
{
    g_autoptr(GPtrArray) all = values_new();
    shrink(value, all);
    size_t own_cost = value_cost(value);
    g_autoptr(GTree) by_cost = string_map_new(NULL);
    FOR_EACH(Value, candidate, all) {
        size_t cost = value_cost(candidate);
        g_autofree char *key = value_key(candidate);
        g_autofree char *rank = g_strdup_printf("%010zu%s", cost, key);
        if (cost < own_cost)
            string_map_put(by_cost, rank, candidate);
    }
    GPtrArray *cheapest = values_new();
    FOR_EACH_NODE(node, by_cost) {
        if (cheapest->len < limit)
            g_ptr_array_add(cheapest, json_incref(g_tree_node_value(node)));
    }
    return cheapest;
}

static void list_usual(const json_t *seen, const Value *value, GPtrArray *out)
{
    if (json_lists(seen, value))
        return;
    /* Those from tests come last, after the samples of a type. */
    for (size_t i = json_array_size(seen); i-- > 0 && out->len < USUAL_LIMIT;) {
        Value *usual = json_array_get(seen, i);
        if (value_is(usual, value_tag(value)) && value_cost(usual) <= USUAL_COST)
            g_ptr_array_add(out, json_incref(usual));
    }
}

static GPtrArray *make_usual(Pool *pool, const char *position, const Value *value)
{
    GPtrArray *out = values_new();
    if (json_is_number(value) || json_is_string(value))
        list_usual(pool_get(pool, position), value, out);
    bool has_parts = !value_is(value, "date") && !value_is(value, "choice");
    for (size_t i = value_is(value, "pair"); has_parts && i < MIN(value_size(value), CUTS_LIMIT);
         i++) {
        g_autofree char *inner = pool_item_position(value, position, i);
        g_autoptr(GPtrArray) parts = make_usual(pool, inner, value_at(value, i));
        FOR_EACH(Value, part, parts)
            g_ptr_array_add(out, value_replace(value, i, json_incref(part)));
    }
    return out;
}

GPtrArray *shrink_to_usual(Pool *pool, const Value *input)
{
    return make_usual(pool, "", input);
}
