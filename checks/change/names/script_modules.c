#include "checks/change/names/script_modules.h"

static void provide(Source *source, TSNode name)
{
    g_autofree char *text = node_unquoted(name, source->text);
    source_add_word(source, text)->is_provided = true;
}

/* The module of `require("a")`, or NULL. */
static char *required_by(const Syntax *syntax, TSNode call)
{
    if (!node_is(call, "call_expression") ||
        !syntax_spells(syntax, node_field(call, "function"), STRINGS("require")))
        return NULL;
    TSNode argument = node_first_child(node_field(call, "arguments"));
    return node_is(argument, "string") ? node_unquoted(argument, syntax->text) : NULL;
}

static void read_pattern(Source *source, TSNode pattern, const char *module)
{
    g_autoptr(Nodes) entries = node_children(pattern);
    FOR_EACH_TS_NODE(entry, entries) {
        bool is_pair = node_is(entry, "pair_pattern");
        TSNode name = is_pair ? node_field(entry, "key") : entry;
        if (g_str_has_suffix(ts_node_type(name), is_pair ? "identifier" : "identifier_pattern"))
            imports_add(source->imports, entry, g_strdup(module), node_text(name, source->text),
                        node_text(is_pair ? node_field(entry, "value") : entry, source->text));
    }
}

static void read_declarator(Source *source, const Syntax *syntax, TSNode node)
{
    TSNode target = node_field(node, "name");
    TSNode value = node_field(node, "value");
    bool is_member = node_is(value, "member_expression");
    g_autofree char *module = required_by(syntax, is_member ? node_field(value, "object") : value);
    if (module != NULL && node_is(target, "identifier"))
        imports_add(source->imports, node, g_steal_pointer(&module),
                    node_text(node_field(value, "property"), source->text),
                    node_text(target, source->text));
    else if (module != NULL && !is_member)
        read_pattern(source, target, module);
}

static void read_export(Source *source, TSNode statement)
{
    g_autofree char *module = node_unquoted(node_field(statement, "source"), source->text);
    source->is_module = true;
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(statement);
    FOR_EACH_CHILD(part, &cursor) {
        if (node_is(part, "default"))
            provide(source, part);
        source->is_open |= node_is(part, "=");
        if (node_is(part, "*") || node_is(part, "namespace_export"))
            imports_add(source->imports, part, g_strdup(module),
                        g_strdup(node_is(part, "*") ? IMPORT_ALL : NULL), NULL);
        g_autoptr(Nodes) specifiers =
            node_children(node_is(part, "export_clause") ? part : NO_NODE);
        FOR_EACH_TS_NODE(specifier, specifiers) {
            TSNode name = node_field(specifier, "name");
            TSNode alias = node_field(specifier, "alias");
            provide(source, node_exists(alias) ? alias : name);
            imports_add(source->imports, specifier, g_strdup(module),
                        node_unquoted(name, source->text), NULL);
        }
    }
}

static void read_exported_object(Source *source, TSNode value)
{
    source->is_open |= !node_is(value, "object");
    g_autoptr(Nodes) entries = node_children(node_is(value, "object") ? value : NO_NODE);
    FOR_EACH_TS_NODE(entry, entries) {
        TSNode key = ts_node_child_count(entry) == 0
                         ? entry
                         : node_field(entry, node_is(entry, "pair") ? "key" : "name");
        source->is_open |= !node_exists(key) || node_is(key, "computed_property_name");
        provide(source, key);
    }
}

void script_modules_read(Source *source, const Syntax *syntax, TSNode node)
{
    Role role = syntax_role(syntax, node);
    if (role == ROLE_CALL) {
        imports_add(source->imports, node, required_by(syntax, node), NULL, NULL);
    } else if (role == ROLE_MEMBER) {
        char *module = required_by(syntax, node_field(node, "object"));
        if (module != NULL)
            imports_add(source->imports, node, module,
                        node_text(node_field(node, "property"), source->text), NULL);
    } else if (role == ROLE_ASSIGNMENT && node_is(node, "variable_declarator")) {
        read_declarator(source, syntax, node);
    } else if (role == ROLE_ASSIGNMENT &&
               syntax_spells(syntax, node_field(node, "left"), STRINGS("module.exports"))) {
        read_exported_object(source, node_field(node, "right"));
    } else if (role == ROLE_MODIFIERS && node_is(node, "export_statement")) {
        read_export(source, node);
    }
}

void script_modules_finish(Source *source)
{
    bool exports = source->is_module;
    FOR_EACH_LEAF(leaf, source, "exports") {
        if (leaf->is_member && !leaf_is(source, leaf, -2, "module"))
            continue;
        exports = true;
        source_add_word(source, "default")->is_provided = true;
        g_autofree char *name = leaf_text(source, leaf_step(source, leaf, 2));
        if (leaf_is(source, leaf, 1, "."))
            source_add_word(source, name)->is_provided |= leaf_step(source, leaf, 2)->is_declared;
        else
            source->is_open |= !leaf_is(source, leaf, 1, "=") || !leaf_is(source, leaf, 2, "{") ||
                               !leaf->is_member || leaf_is(source, leaf, -3, "=");
    }
    source->is_open |= !exports;
    source->is_module = exports || source->imports->len > 0;
}
