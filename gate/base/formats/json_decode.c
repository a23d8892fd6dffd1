#include "gate/base/formats/json_decode.h"

#include "gate/base/formats/json_loop.h"

static bool decode_member(const json_t *object, const JsonMember *member, GError **error)
{
    json_t *value = json_object_get(object, member->key);
    if (value == NULL && !member->optional)
        return fail(error, GATE_ERROR_INPUT, "`%s` is missing", member->key);
    bool fits =
        value == NULL || member->type == (json_is_false(value) ? JSON_TRUE : json_typeof(value));
    if (member->text != NULL)
        *member->text = json_string_value(value);
    if (member->number != NULL)
        *member->number = CLAMP(json_integer_value(value), G_MININT, G_MAXINT);
    if (member->truth != NULL)
        *member->truth = json_is_true(value);
    if (member->value != NULL)
        *member->value = value;
    if (member->texts != NULL && fits) {
        *member->texts = json_dup_strings(object, member->key);
        fits = g_strv_length(*member->texts) == json_array_size(value);
    }
    return fits || fail(error, GATE_ERROR_INPUT, "`%s` is of the wrong type", member->key);
}

bool json_decode_members(const json_t *object, const JsonMember *members, GError **error)
{
    for (const JsonMember *member = members; member->key != NULL; member++) {
        if (!decode_member(object, member, error))
            return false;
    }
    FOR_EACH_MEMBER(key, value, object) {
        const JsonMember *member = members;
        while (member->key != NULL && !text_equal(member->key, key))
            member++;
        if (member->key == NULL)
            return fail(error, GATE_ERROR_INPUT, "`%s` is unknown", key);
    }
    return true;
}

bool json_decode_list(json_t *array, JsonDecoder *decode, size_t size, GPtrArray *list,
                      GError **error)
{
    FOR_EACH_ITEM(json, array) {
        g_ptr_array_add(list, g_malloc0(size));
        if (!decode(json, list->pdata[list->len - 1], error))
            return false;
    }
    return true;
}
