/* The answers that are the entries of a table. */
#include "checks/shortcuts/model/reader.h"

enum { ENTRIES_LIMIT = 64 };

/* False if `key` and `value` are not both constants. */
static bool add_entry(const Place *place, const Nodes *key, TSNode value)
{
    g_autoptr(Tokens) keys = tokens_of(place->syntax, NO_NODE);
    FOR_EACH_TS_NODE(part, key)
        tokens_append(keys, place->syntax, part, TOKENS_LIMIT);
    if (keys->len == 1 && (node_is(nodes_at(key, 0), "property_identifier") ||
                           node_is(nodes_at(key, 0), "hash_key_symbol")))
        g_array_index(keys, Token, 0).kind = TOKEN_STRING;
    g_autoptr(GPtrArray) inputs = literals_of(keys, 0, keys->len);
    if (inputs->len == 0 || tokens_constancy(keys, 0, keys->len) == VALUE_VARIES)
        return false;
    g_autoptr(Tokens) values = tokens_of(place->syntax, value);
    g_autoptr(GPtrArray) outputs = literals_of(values, 0, values->len);
    if (outputs->len == 0 || tokens_constancy(values, 0, values->len) == VALUE_VARIES)
        return false;
    g_autofree char *table = g_strdup_printf("%u", node_first_line(trail_up(place->trail, 0)));
    answers_add(place, value, inputs, outputs, table)->is_entry = true;
    return true;
}

/* `key: value`, `key => value`, `key to value`, or a row whose last item is the value. */
static bool read_entry(const Place *place, TSNode entry)
{
    for (unsigned depth = 0; depth < 2 && ts_node_named_child_count(entry) == 1; depth++)
        entry = ts_node_named_child(entry, 0);
    g_autoptr(Nodes) parts = node_children(entry);
    if (parts->len < 2 || syntax_role(place->syntax, entry) == ROLE_STRING ||
        node_is(entry, "dictionary") || node_is(entry, "object"))
        return false;
    TSNode value = nodes_at(parts, parts->len - 1);
    g_array_set_size(parts, parts->len - 1);
    return add_entry(place, parts, value);
}

void answers_read_table(const Place *place)
{
    TSNode node = trail_up(place->trail, 0);
    const char *type = ts_node_type(node);
    bool is_flat =
        text_equal(type, "argument_list") &&
        syntax_spells(place->syntax, node_field(trail_up(place->trail, 1), "name"), STRINGS("of"));
    if ((!is_flat &&
         !strings_contain(STRINGS("dictionary", "object", "hash", "literal_value", "list", "array",
                                  "array_creation_expression", "initializer_expression",
                                  "initializer_list", "array_initializer", "array_expression",
                                  "value_arguments"),
                          type)) ||
        ts_node_named_child_count(node) > ENTRIES_LIMIT ||
        !version_changes(place->version, node_first_line(node), node_last_line(node)))
        return;
    GPtrArray *answers = place->function->answers;
    guint known = answers->len;
    g_autoptr(Nodes) entries = node_children(node);
    for (size_t i = 0; i < entries->len; i += 1 + is_flat) {
        g_autoptr(Nodes) key = node_children(NO_NODE);
        g_array_append_vals(key, &g_array_index(entries, TSNode, i), 1);
        if (!(is_flat ? add_entry(place, key, nodes_at(entries, i + 1))
                      : read_entry(place, nodes_at(entries, i)))) {
            g_ptr_array_set_size(answers, (int)known);
            return;
        }
    }
}
