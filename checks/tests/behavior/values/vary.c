#include "checks/tests/behavior/values/vary.h"

enum { STEPS_LIMIT = 14, ITEMS_LIMIT = 150, EDITS_LIMIT = 4 };

static Value *vary(const Material *material, const Value *value, const char *position);

static bool is_record(const Value *value)
{
    return json_get_bool(value, "is_record") ||
           (value_is(value, "record") && !json_get_bool(value, "is_table"));
}

static Value *vary_item(const Material *material, const Value *value, const char *position,
                        size_t index)
{
    if (index >= value_size(value))
        return json_incref((Value *)value);
    g_autofree char *inner = pool_item_position(value, position, index);
    return value_replace(value, index, vary(material, value_at(value, index), inner));
}

static Value *vary_any_item(const Material *material, const Value *value, const char *position)
{
    return vary_item(material, value, position, material_pick(material, value_size(value)));
}

/* One that was seen among such items, or NULL. */
static Value *find_item(const Material *material, const Value *value, const char *position)
{
    g_autofree char *inner = pool_item_position(value, position, MAX(value_size(value), 1));
    bool takes_own = !value_is(value, "call") && !is_record(value) &&
                     value_size(value) > value_is(value, "steps") && material_chance(material, 40);
    size_t first = value_is(value, "steps");
    const Value *item =
        takes_own ? value_at(value, first + material_pick(material, value_size(value) - first))
                  : material_pick_from(material, pool_get(material->pool, inner));
    if (item == NULL)
        return NULL;
    return material_chance(material, 50) ? vary(material, item, inner) : json_incref((Value *)item);
}

static Value *add_item(const Material *material, const Value *value, const char *position)
{
    Value *item = value_size(value) < ITEMS_LIMIT ? find_item(material, value, position) : NULL;
    if (item != NULL && value_is_keyed(value))
        return value_put(value, item);
    size_t index = material_pick(material, value_size(value) + 1);
    return value_splice(value, index, index, item);
}

static Value *enlarge(const Material *material, const Value *value, const char *position)
{
    static const size_t sizes[] = {3, 4, 5, 6, 8, 11, 17, 33};
    double constant = json_number_value(material_pick_from(material, material->numbers));
    size_t size = constant > 1 && constant < ITEMS_LIMIT - 1 && material_chance(material, 50)
                      ? (size_t)constant + material_pick(material, 2)
                      : MATERIAL_PICK(material, sizes);
    Value *larger = json_incref((Value *)value);
    for (size_t i = value_size(value); i < size; i++) {
        g_autoptr(Value) smaller = larger;
        larger = add_item(material, smaller, position);
    }
    return larger;
}

static Value *vary_collection(const Material *material, const Value *value, const char *position)
{
    size_t size = value_size(value);
    size_t index = material_pick(material, size);
    switch (size > 0 ? material_pick(material, 16) : 0) {
    case 0 ... 3:
        return add_item(material, value, position);
    case 4 ... 5:
        return value_replace(value, index, NULL);
    case 6:
        return value_copy_with(value, NULL);
    case 7:
        return value_copy_with(value, json_incref(value_at(value, index)));
    case 8: {
        g_autoptr(Value) rest = value_replace(value, index, NULL);
        size_t place = material_pick(material, size);
        return value_splice(rest, place, place, json_incref(value_at(value, index)));
    }
    case 9:
        return enlarge(material, value, position);
    default:
        return vary_item(material, value, position, index);
    }
}

/* Its size is a part of its type, unless that is a guess and it was seen with another. */
static bool is_fixed(const Material *material, const Value *value, const char *position)
{
    if (!json_get_bool(value, "is_fixed"))
        return false;
    FOR_EACH_ITEM(seen,
                  json_get_bool(value, "is_guessed") ? pool_get(material->pool, position) : NULL) {
        if (value_items(seen) != NULL && value_size(seen) != value_size(value))
            return false;
    }
    return true;
}

static Value *vary_record(const Material *material, const Value *value, const char *position)
{
    size_t index = material_pick(material, value_size(value));
    if (value_size(value) == 0 || material_chance(material, 25))
        return add_item(material, value, position);
    const Value *item = value_at(value, index);
    bool may_go = json_get_bool(item, "is_optional") ||
                  (value_is(item, "pair") && !json_get_bool(item, "is_required"));
    return may_go && material_chance(material, 20) ? value_replace(value, index, NULL)
                                                   : vary_item(material, value, position, index);
}

static Value *vary_steps(const Material *material, const Value *steps, const char *position)
{
    size_t size = value_size(steps);
    size_t later = 1 + material_pick(material, size - (size > 0));
    Value *step = size < STEPS_LIMIT && material_chance(material, 35)
                      ? find_item(material, steps, position)
                      : NULL;
    if (step != NULL) {
        size_t index = material_chance(material, 50) ? size : later;
        return value_splice(steps, index, index, step);
    }
    if (size > 2 && material_chance(material, 15))
        return value_replace(steps, later, NULL);
    return material_chance(material, 50) ? vary_item(material, steps, position, size - 1)
                                         : vary_any_item(material, steps, position);
}

static Value *vary_bytes(const Material *material, const Value *bytes, const char *position)
{
    g_autoptr(Value) varied = vary_item(material, bytes, position, 0);
    const char *text = json_string_value(value_at(varied, 0)) ?: "";
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        if (g_utf8_get_char(text) > 0x100)
            return json_incref((Value *)bytes);
    }
    return g_steal_pointer(&varied);
}

/* The same items, in another kind of sequence that was seen in this place. */
static Value *change_kind(const Material *material, const Value *value, const char *position)
{
    Strings kinds = STRINGS("list", "stream", "tuple");
    const char *kind = value_tag(material_pick_from(material, pool_get(material->pool, position)));
    if (!strings_contain(kinds, kind) || !strings_contain(kinds, value_tag(value)) ||
        value_is(value, kind))
        return NULL;
    Value *changed = json_copy((Value *)value);
    json_put_text(changed, "t", kind);
    return changed;
}

static Value *vary_parts(const Material *material, const Value *value, const char *position)
{
    Value *changed = material_chance(material, 25) ? change_kind(material, value, position) : NULL;
    if (changed != NULL)
        return changed;
    if (value_is(value, "steps"))
        return vary_steps(material, value, position);
    if (value_is(value, "call") || is_record(value))
        return vary_record(material, value, position);
    if (value_is(value, "pair"))
        return vary_item(material, value, position,
                         !g_str_has_suffix(position, "{}") || material_chance(material, 70));
    if (value_is(value, "bytes"))
        return vary_bytes(material, value, position);
    if (value_is(value, "date"))
        return vary_date(material, value);
    bool is_collection = strings_contain(
        STRINGS("list", "stream", "tuple", "set", "frozenset", "map", "record"), value_tag(value));
    return is_collection && !is_fixed(material, value, position)
               ? vary_collection(material, value, position)
               : vary_any_item(material, value, position);
}

static Value *vary(const Material *material, const Value *value, const char *position)
{
    bool has_place = !strings_contain(STRINGS("argument", "pair", "call"), value_tag(value));
    bool has_no_neighbour =
        strings_contain(STRINGS("null", "name", "special", "big", "choice"), value_tag(value));
    Value *seen =
        has_place && *position != '\0' && (has_no_neighbour || material_chance(material, 12))
            ? material_pick_from(material, pool_get(material->pool, position))
            : NULL;
    if (seen != NULL || has_no_neighbour)
        return json_incref(seen ?: (Value *)value);
    if (json_is_boolean(value))
        return json_boolean(json_is_false(value));
    if (json_is_number(value))
        return vary_number(material, value);
    if (json_is_string(value))
        return vary_text(material, json_string_value(value), position);
    return value_items(value) != NULL ? vary_parts(material, value, position)
                                      : json_incref((Value *)value);
}

static void collect_own(const Material *material, const Value *value)
{
    if (json_is_number(value))
        json_array_append(material->own_numbers, (Value *)value);
    if (json_is_string(value))
        json_array_append(material->own_texts, (Value *)value);
    if (json_is_string(value) || value_is(value, "list") || value_is(value, "tuple"))
        json_array_append_new(
            material->own_numbers,
            json_integer((json_int_t)MAX(json_string_length(value), value_size(value))));
    FOR_EACH_ITEM(item, value_items(value))
        collect_own(material, item);
}

Value *vary_input(Material *material, const Value *input)
{
    g_autoptr(json_t) numbers = material->own_numbers = json_array();
    g_autoptr(json_t) texts = material->own_texts = json_array();
    collect_own(material, input);
    Value *varied = vary(material, input, "");
    for (int edits = 1; edits < EDITS_LIMIT && material_chance(material, 45); edits++) {
        g_autoptr(Value) earlier = varied;
        varied = vary(material, earlier, "");
    }
    material->own_numbers = material->own_texts = NULL;
    return varied;
}
