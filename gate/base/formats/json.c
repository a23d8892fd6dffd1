#include "gate/base/formats/json.h"

#include "gate/base/digest.h"
#include <stdlib.h>

json_t *json_parse(const Blob *blob, GError **error)
{
    g_autoptr(Blob) text = text_decode(blob, error);
    if (text == NULL)
        return NULL;
    json_error_t why;
    json_t *root = json_loadb(text->bytes, text->size, JSON_REJECT_DUPLICATES, &why);
    if (root == NULL) {
        /* jansson quotes the input after this word, and the input may be a secret. */
        const char *quote = strstr(why.text, " near ");
        int length = (int)(quote != NULL ? (size_t)(quote - why.text) : strlen(why.text));
        fail_at(error, GATE_ERROR_INPUT, blob->path, MAX(why.line, 1), "not valid JSON: %.*s",
                length, why.text);
    }
    return root;
}

char *json_format(const json_t *value)
{
    char *dumped = json_dumps(value, JSON_INDENT(2) | JSON_ENCODE_ANY | JSON_ENSURE_ASCII |
                                         JSON_REAL_PRECISION(12));
    /* A CI runner obeys `##[` anywhere in a line; the escape reads back as the same text. */
    g_auto(GStrv) pieces = g_strsplit(dumped, "##[", -1);
    free(dumped);
    g_autofree char *text = g_strjoinv("#\\u0023[", pieces);
    return g_strconcat(text, "\n", NULL);
}

char *json_digest(const json_t *value, int length)
{
    g_autofree char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS);
    return digest_of(STRINGS(text), length);
}

json_t *json_object_at(json_t *object, const char *key)
{
    if (json_object_get(object, key) == NULL)
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

json_t *json_array_at(json_t *object, const char *key)
{
    if (json_object_get(object, key) == NULL)
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

bool json_lists(const json_t *array, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_equal(json_array_get(array, i), value))
            return true;
    }
    return false;
}

json_t *json_text(const char *text)
{
    json_t *value = json_string(text);
    if (value != NULL || text == NULL)
        return value;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_strings(Strings strings)
{
    json_t *array = json_array();
    FOR_EACH_STRING(text, strings)
        json_array_append_new(array, json_text(text));
    return array;
}

void json_put_text(json_t *object, const char *key, const char *text)
{
    if (text != NULL)
        json_object_set_new(object, key, json_text(text));
}

void json_put_strings(json_t *object, const char *key, Strings strings)
{
    if (strings != NULL)
        json_object_set_new(object, key, json_strings(strings));
}

void json_put_int(json_t *object, const char *key, json_int_t number)
{
    json_object_set_new(object, key, json_integer(number));
}

void json_put_bool(json_t *object, const char *key, bool truth)
{
    json_object_set_new(object, key, json_boolean(truth));
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

json_int_t json_get_int(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

bool json_get_bool(const json_t *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    return json_is_true(member);
}

GStrv json_dup_strings(const json_t *object, const char *key)
{
    const json_t *array = json_object_get(object, key);
    if (!json_is_array(array))
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text != NULL)
            g_strv_builder_add(builder, text);
    }
    return g_strv_builder_end(builder);
}
