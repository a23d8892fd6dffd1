#include "checks/tests/behavior/values/value.h"

#include <math.h>

#include "gate/core/vocabulary.h"

enum { DEPTH_LIMIT = 24, VALUES_LIMIT = 600, LETTERS_PER_VALUE = 10 };

const char *const call_kind_names[] = {"function", "constructor", "method", "getter", NULL};

CallKind value_call_kind(const Value *call)
{
    return MAX(vocabulary_find(call_kind_names, json_get_text(call, "kind")), CALL_FUNCTION);
}

const char *value_tag(const Value *value)
{
    return json_is_null(value)      ? "null"
           : json_is_boolean(value) ? "truth"
           : json_is_integer(value) ? "integer"
           : json_is_real(value)    ? "real"
           : json_is_string(value)  ? "text"
                                    : json_get_text(value, "t") ?: "opaque";
}

bool value_is_keyed(const Value *value)
{
    return strings_contain(STRINGS("map", "record", "instance", "call"), value_tag(value));
}

static const json_t *key_of(const Value *item)
{
    return json_object_get(item, "at") ?: value_at(item, 0);
}

size_t value_find_key(const Value *value, const Value *item)
{
    size_t index = 0;
    while (index < value_size(value) && !json_equal(key_of(value_at(value, index)), key_of(item)))
        index++;
    return index;
}

Value *value_new(const char *tag)
{
    return json_pack("{ss s[]}", "t", tag, "v");
}

Value *value_new_named(const char *tag, const char *name)
{
    Value *value = value_new(tag);
    json_put_text(value, "name", name);
    return value;
}

Value *value_holding(const char *tag, Value *item)
{
    Value *value = value_new(tag);
    value_append(value, item);
    return value;
}

Value *value_pair(Value *key, Value *item)
{
    Value *pair = value_holding("pair", key);
    value_append(pair, item);
    return pair;
}

Value *value_call(const char *module, const char *name, Value *argument)
{
    Value *call = value_new_named("call", name);
    json_put_text(call, "module", module);
    value_append(call, value_holding("argument", argument));
    json_put_int(value_at(call, 0), "at", 0);
    return call;
}

Value *value_splice(const Value *value, size_t start, size_t end, Value *item)
{
    Value *copy = json_copy((Value *)value);
    json_t *items = json_array();
    for (size_t i = 0; i < MIN(start, value_size(value)); i++)
        json_array_append(items, value_at(value, i));
    json_array_append_new(items, item);
    for (size_t i = end; i < value_size(value); i++)
        json_array_append(items, value_at(value, i));
    json_object_set_new(copy, "v", items);
    return copy;
}

Value *value_put(const Value *value, Value *item)
{
    size_t index = value_find_key(value, item);
    if (index < value_size(value))
        return value_replace(value, index, item);
    while (index > 0 && json_get_int(value_at(value, index - 1), "at") > json_get_int(item, "at"))
        index--;
    return value_splice(value, index, index, item);
}

char *value_key(const Value *value)
{
    return json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) ?: g_strdup("null");
}

bool value_is_only_result(const Value *value)
{
    return strings_contain(STRINGS("opaque", "cut", "instance", "iterator"), value_tag(value));
}

static bool is_plain(const Value *value, unsigned depth, size_t *room)
{
    size_t size = 1 + json_string_length(value) / LETTERS_PER_VALUE;
    if (value_is_only_result(value) || depth > DEPTH_LIMIT || size > *room ||
        json_is_object(value) != json_is_array(value_items(value)))
        return false;
    *room -= size;
    FOR_EACH_ITEM(item, value_items(value)) {
        if (!is_plain(item, depth + 1, room))
            return false;
    }
    return true;
}

bool value_is_input(const Value *value)
{
    size_t room = VALUES_LIMIT;
    bool has_only_calls = value_is(value, "steps") && value_size(value) > 0;
    FOR_EACH_ITEM(step, value_items(value))
        has_only_calls &= value_is(step, "call");
    return has_only_calls && is_plain(value, 0, &room);
}

static size_t cost_of_number(double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", number);
    size_t ugliness = strlen(digits) + (number < 0 ? 2 : 0);
    /* A zero that does not matter would look as if it did. So would an empty text. */
    if (number == 0)
        return 7;
    return 4 * ugliness + (size_t)(2 * log2(1 + fabs(number)));
}

static size_t cost_of_text(const char *text)
{
    size_t cost = *text == '\0' ? 4 : 0;
    for (; *text != '\0'; text++)
        cost += *text == 'a' ? 3 : g_ascii_isalnum(*text) ? 4 : g_ascii_isprint(*text) ? 5 : 7;
    return cost;
}

size_t value_cost(const Value *value)
{
    if (json_is_number(value))
        return cost_of_number(json_number_value(value));
    if (json_is_string(value))
        return cost_of_text(json_string_value(value));
    size_t cost = 8;
    FOR_EACH_ITEM(item, value_items(value))
        cost += 4 + value_cost(item);
    return cost;
}

double value_magnitude(const Value *value)
{
    double magnitude = value_is(value, "big") ? HUGE_VAL : fabs(json_number_value(value));
    FOR_EACH_ITEM(item, value_is(value, "date") ? NULL : value_items(value))
        magnitude = fmax(magnitude, value_magnitude(item));
    return magnitude;
}

json_int_t value_digest(const Value *value)
{
    g_autofree char *key = value_key(value);
    return (json_int_t)g_str_hash(key) + 1;
}
