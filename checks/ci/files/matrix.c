#include "checks/ci/files/matrix.h"

#include "checks/ci/files/document.h"
#include "checks/ci/files/expression.h"
#include "gate/base/formats/json_loop.h"

static bool is_axis(const char *key)
{
    return !strings_contain(STRINGS("include", "exclude"), key);
}

static json_t *multiply(const json_t *entries, const char *key, const json_t *axis)
{
    g_autoptr(json_t) values = ci_list(axis);
    if (entries == NULL || json_array_size(entries) * json_array_size(values) > CI_MATRIX_LIMIT)
        return NULL;
    json_t *product = json_array();
    FOR_EACH_ITEM(entry, entries) {
        FOR_EACH_ITEM(value, values) {
            json_t *copy = json_copy(entry);
            json_object_set(copy, key, value);
            json_array_append_new(product, copy);
        }
    }
    return product;
}

/* Whether the entry has the values of `part`, for the keys of `among`. */
static bool agrees(const json_t *entry, const json_t *part, const json_t *among)
{
    if (!json_is_object(part))
        return json_equal(entry, part);
    FOR_EACH_MEMBER(key, value, part) {
        if (json_object_get(among, key) != NULL &&
            !agrees(json_object_get(entry, key), value, value))
            return false;
    }
    return true;
}

static void apply_lists(json_t *entries, const json_t *matrix)
{
    FOR_EACH_ITEM(excluded, json_object_get(matrix, "exclude")) {
        for (size_t i = json_array_size(entries); i-- > 0;) {
            if (agrees(json_array_get(entries, i), excluded, excluded))
                json_array_remove(entries, i);
        }
    }
    size_t original = json_array_size(entries);
    FOR_EACH_ITEM(included, json_object_get(matrix, "include")) {
        bool is_merged = false;
        for (size_t i = 0; i < original; i++) {
            json_t *entry = json_array_get(entries, i);
            if (agrees(entry, included, matrix))
                is_merged = json_object_update(entry, included) == 0;
        }
        if (!is_merged && json_is_object(included))
            json_array_append(entries, included);
    }
}

json_t *ci_matrix_entries(const json_t *matrix)
{
    g_autoptr(json_t) entries = json_pack("[{}]");
    if (!json_is_object(matrix))
        return json_is_string(matrix) ? NULL : g_steal_pointer(&entries);
    FOR_EACH_MEMBER(key, axis, matrix) {
        if (ci_is_unknown(json_string_value(axis)) || json_array_size(axis) > CI_MATRIX_LIMIT)
            return NULL;
        if (is_axis(key)) {
            g_autoptr(json_t) earlier = entries;
            entries = multiply(earlier, key, axis);
        }
    }
    if (entries == NULL)
        return NULL;
    if (json_object_size(json_array_get(entries, 0)) == 0)
        json_array_clear(entries);
    apply_lists(entries, matrix);
    return json_array_size(entries) > 0 ? g_steal_pointer(&entries) : json_pack("[{}]");
}
