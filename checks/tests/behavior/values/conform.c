#include "checks/tests/behavior/values/conform.h"

static bool are_alike(const Value *sample, const Value *value)
{
    Strings sequences = STRINGS("list", "stream", "tuple");
    if (value_is(value, "pair"))
        return json_equal(value_at(sample, 0), value_at(value, 0));
    return value_is(sample, value_tag(value)) ||
           (json_is_number(sample) && json_is_number(value)) ||
           (strings_contain(sequences, value_tag(sample)) &&
            strings_contain(sequences, value_tag(value)));
}

static const Value *find_sample(const Material *material, const char *position, const Value *value)
{
    FOR_EACH_ITEM(sample, pool_get(material->pool, position)) {
        if (are_alike(sample, value))
            return sample;
    }
    return NULL;
}

/* It has each part that the sample must have: the same choice, or else the same kind of thing. */
static bool is_of_variant(const Value *sample, const Value *value)
{
    bool is_keyed = value_is_keyed(sample);
    for (size_t i = 0; i < value_size(sample); i++) {
        const Value *part = value_at(sample, i);
        const Value *own = value_at(value, is_keyed ? value_find_key(value, part) : i);
        if (is_keyed && !json_get_bool(part, "is_required"))
            continue;
        part = is_keyed ? value_last(part) : part;
        own = is_keyed ? value_last(own) : own;
        own = value_is(own, "choice") ? value_at(own, 0) : own;
        if (own == NULL ||
            !(value_is(part, "choice") ? json_equal(value_at(part, 0), own) : are_alike(part, own)))
            return false;
    }
    return true;
}

/* A value that fits no sample is a variant of its own. */
static json_int_t find_variant(const Material *material, const char *position, const Value *value)
{
    FOR_EACH_ITEM(sample, pool_get(material->pool, position)) {
        if (are_alike(sample, value) && is_of_variant(sample, value))
            return json_get_int(sample, "variant");
    }
    return value_digest(value);
}

static bool has_mixed_items(const Value *value)
{
    bool is_keyed = value_is_keyed(value);
    FOR_EACH_ITEM(item, value_items(value)) {
        if (!are_alike(is_keyed ? value_last(item) : item,
                       is_keyed ? value_last(value_at(value, 0)) : value_at(value, 0)))
            return true;
    }
    return false;
}

/* The code asks for a key by its name, or the values have nothing in common. */
static bool looks_like_record(const Material *material, const Value *map)
{
    FOR_EACH_ITEM(text, material->texts) {
        g_autoptr(Value) pair = value_holding("pair", json_incref(text));
        if (value_find_key(map, pair) < value_size(map))
            return true;
    }
    return json_is_string(value_at(value_at(map, 0), 0)) && has_mixed_items(map);
}

static void mark(const Material *material, Value *copy, const Value *sample, bool is_typed)
{
    FOR_EACH_STRING(flag, STRINGS("is_required", "is_record", "is_table", "is_fixed")) {
        if (json_get_bool(sample, flag))
            json_put_bool(copy, flag, true);
    }
    bool is_sequence = value_is(copy, "list") || value_is(copy, "tuple");
    if (sample == NULL && value_is(copy, "pair") && is_typed)
        json_put_bool(copy, "is_required", true);
    else if (sample == NULL && value_is(copy, "map") &&
             (is_typed || looks_like_record(material, copy)))
        json_put_bool(copy, "is_record", true);
    else if (sample == NULL && value_is(copy, "map"))
        json_put_bool(copy, "is_table", true);
    else if (sample == NULL && is_sequence &&
             (is_typed || value_is(copy, "tuple") || has_mixed_items(copy)))
        json_object_update_new(copy,
                               json_pack("{sb sb}", "is_fixed", true, "is_guessed", !is_typed));
}

/* Only some combinations of its arguments are allowed, so each keeps its kind and its choice. */
static void keep_signature(Value *call)
{
    g_autoptr(json_t) signature = json_array();
    FOR_EACH_ITEM(argument, value_items(call)) {
        Value *given = value_at(argument, 0);
        bool is_chosen = json_is_boolean(given) || value_is(given, "choice");
        json_array_append_new(
            signature, json_pack("[Io]", json_get_int(argument, "at"),
                                 is_chosen ? json_incref(given) : json_string(value_tag(given))));
        if (json_is_boolean(given))
            json_array_set_new(value_items(argument), 0,
                               value_holding("choice", json_incref(given)));
        json_put_bool(argument, "is_optional", false);
    }
    json_put_int(call, "variant", value_digest(signature));
}

static Value *conform(const Material *material, const char *position, const Value *value,
                      bool is_typed)
{
    const Value *sample = find_sample(material, position, value);
    bool has_choices = value_is(json_array_get(pool_get(material->pool, position), 0), "choice");
    if (json_is_number(value) || json_is_string(value) || json_is_boolean(value))
        return sample == NULL && (has_choices || (is_typed && !json_is_boolean(value)))
                   ? value_holding("choice", json_incref((Value *)value))
                   : json_incref((Value *)value);
    if (value_size(value) == 0 && sample == NULL && !is_typed)
        return json_incref((Value *)value);
    if (!json_is_object(value) ||
        strings_contain(STRINGS("choice", "date", "bytes"), value_tag(value)))
        return json_incref((Value *)value);
    g_autoptr(Value) marked = json_copy((Value *)value);
    bool is_in_table = g_str_has_suffix(position, "{}");
    mark(material, marked, sample, is_typed && !is_in_table);
    bool is_unknown = sample == NULL && is_typed &&
                      strings_contain(STRINGS("record", "map", "list", "tuple"), value_tag(value));
    if ((is_unknown || json_object_get(sample, "variant") != NULL) &&
        json_object_get(value, "variant") == NULL) {
        json_put_int(marked, "variant", find_variant(material, position, value));
        is_typed = true;
    }
    if (value_is(value, "argument") && json_object_get(value, "is_typed") != NULL)
        is_typed = json_get_bool(value, "is_typed");
    Value *conformed = value_copy_with(marked, NULL);
    for (size_t i = 0; i < value_size(value); i++) {
        g_autofree char *inner = pool_item_position(marked, position, i);
        bool is_name = value_is(value, "pair") && i == 0 && !is_in_table;
        value_append(conformed, is_name ? json_incref(value_at(value, i))
                                        : conform(material, inner, value_at(value, i), is_typed));
    }
    if (json_get_bool(value, "is_overloaded") && json_object_get(value, "variant") == NULL)
        keep_signature(conformed);
    return conformed;
}

Value *conform_input(const Material *material, const Value *input)
{
    return conform(material, "", input, false);
}
