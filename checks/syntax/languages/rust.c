#include "checks/syntax/outliner.h"

const TSLanguage *tree_sitter_rust(void);

enum { USE_DEPTH_LIMIT = 16 };

#define TEST_ATTRIBUTE "#\\[(\\w+::)?test\\b"
#define TEST_ONLY_ATTRIBUTE "#\\[cfg\\((all\\(([^()]*, *)?)?test\\b|" TEST_ATTRIBUTE

/* `id` in `Some(id)` or `Path(id)`. */
static TSNode find_wrapped_pattern(G_GNUC_UNUSED const Syntax *syntax, TSNode pattern)
{
    g_autoptr(Nodes) parts = node_children(pattern);
    return nodes_at(parts, 1);
}

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"type_identifier", ROLE_NAME},
    {"field_identifier", ROLE_NAME},
    {"field_expression", ROLE_MEMBER, "value", "field"},
    {"scoped_identifier", ROLE_MEMBER, "path", "name"},
    {"index_expression", ROLE_INDEX},
    {"call_expression", ROLE_CALL, "function", "arguments"},
    {"macro_invocation", ROLE_CALL, "macro"},
    {"let_declaration", ROLE_ASSIGNMENT, "pattern", "value"},
    {"assignment_expression", ROLE_ASSIGNMENT, "left", "right", .writes_outwards = true},
    {"compound_assignment_expr", ROLE_ASSIGNMENT, "left", "right", .writes_outwards = true},
    {"for_expression", ROLE_LOOP, "pattern", "value"},
    {"let_condition", ROLE_LOOP, "pattern", "value"},
    {"field_initializer", ROLE_PAIR, "field", "value"},
    {"string_literal", ROLE_STRING},
    {"raw_string_literal", ROLE_STRING},
    {"string_content", ROLE_STRING_TEXT},
    {"escape_sequence", ROLE_STRING_TEXT},
    {"integer_literal", ROLE_LITERAL},
    {"float_literal", ROLE_LITERAL},
    {"char_literal", ROLE_LITERAL},
    {"boolean_literal", ROLE_LITERAL},
    {"binary_expression", ROLE_OPERATION, "left", "right"},
    {"generic_type", ROLE_WRAPPER, "type"},
    {"generic_function", ROLE_WRAPPER, "function"},
    {"parenthesized_expression", ROLE_WRAPPER},
    {"reference_expression", ROLE_WRAPPER, "value"},
    {"try_expression", ROLE_WRAPPER},
    {"await_expression", ROLE_WRAPPER},
    {"struct_expression", ROLE_WRAPPER, "body"},
    {"tuple_struct_pattern", ROLE_WRAPPER, .find_first = find_wrapped_pattern},
    {"arguments", ROLE_LIST},
    {"array_expression", ROLE_LIST},
    {"tuple_expression", ROLE_LIST},
    {"field_initializer_list", ROLE_LIST},
    {"tuple_pattern", ROLE_LIST},
    {"function_item", ROLE_FUNCTION, "name", "body"},
    {"closure_expression", ROLE_METHOD, "name", "body"},
    {"parameters", ROLE_PARAMETERS},
    {"closure_parameters", ROLE_PARAMETERS},
    {"block", ROLE_BLOCK},
    {"return_expression", ROLE_RETURN},
    {"use_declaration", ROLE_IMPORT},
    {"extern_crate_declaration", ROLE_IMPORT},
    {"mod_item", ROLE_TYPE, "name"},
    {"impl_item", ROLE_TYPE, "type"},
    {"trait_item", ROLE_TYPE, "name"},
    {"struct_item", ROLE_TYPE, "name"},
    {"union_item", ROLE_TYPE, "name"},
    {"enum_item", ROLE_TYPE, "name"},
    {"enum_variant", ROLE_DECLARATION, "name"},
    {"field_declaration", ROLE_DECLARATION, "name"},
    {"function_signature_item", ROLE_DECLARATION, "name"},
    {"const_item", ROLE_DECLARATION, "name", "value"},
    {"static_item", ROLE_DECLARATION, "name"},
    {"type_item", ROLE_DECLARATION, "name"},
    {"macro_definition", ROLE_DECLARATION, "name"},
    {"attribute_item", ROLE_ATTRIBUTE},
    {"mutable_specifier", ROLE_MODIFIERS},
    {"lifetime", ROLE_MODIFIERS},
    {0},
};

static void read_use(const Syntax *syntax, TSNode node, const char *prefix, GPtrArray *imports,
                     unsigned depth)
{
    TSNode list = node_is(node, "use_list") ? node : node_field(node, "list");
    bool has_parts = node_exists(list) || node_is(node, "use_as_clause");
    g_autofree char *own = node_text(has_parts ? node_field(node, "path") : node, syntax->text);
    g_autofree char *path = *own == '\0' || (*prefix != '\0' && text_equal(own, "self"))
                                ? g_strdup(prefix)
                                : g_strconcat(prefix, *prefix != '\0' ? "::" : "", own, NULL);
    g_autoptr(Nodes) parts = node_children(depth < USE_DEPTH_LIMIT ? list : NO_NODE);
    FOR_EACH_TS_NODE(part, parts)
        read_use(syntax, part, path, imports, depth + 1);
    if (!node_exists(list))
        imports_add_path(imports, node, g_steal_pointer(&path),
                         "::", node_text(node_field(node, "alias"), syntax->text));
}

static void read_import(const Syntax *syntax, TSNode node, GPtrArray *imports)
{
    if (node_is(node, "use_declaration"))
        read_use(syntax, node_field(node, "argument"), "", imports, 0);
    else
        imports_add_path(imports, node, node_text(node_field(node, "name"), syntax->text),
                         "::", node_text(node_field(node, "alias"), syntax->text));
}

/* `pub use` exports what it has just imported. */
static void read_reexports(Outliner *outliner, TSNode node)
{
    g_autoptr(GPtrArray) imports = imports_new();
    read_import(outliner->syntax, node, imports);
    FOR_EACH(const Import, import, imports) {
        Item *item = outliner_add(outliner, NULL, node, node, NO_NODE);
        text_set(&item->name, import->local ?: IMPORT_ALL);
        text_setf(&item->qualified, "%s%s%s", item->qualified, *item->qualified ? "." : "",
                  item->name);
        item->is_public = true;
    }
}

static bool is_doc(TSNode node, const char *side)
{
    return node_is(node, "line_comment") && node_exists(node_field(node, side));
}

/* Adds the lines of documentation from `*index` on, if they have examples, and moves to the last.
 */
static void read_documentation(Outliner *outliner, const Nodes *nodes, size_t *index,
                               const char *side)
{
    TSNode first = nodes_at(nodes, *index);
    while (is_doc(nodes_at(nodes, *index + 1), side))
        ++*index;
    TSNode last = nodes_at(nodes, *index);
    Range whole = {outliner_range(outliner, first).start, outliner_range(outliner, last).end};
    g_autofree char *text = g_strchomp(range_text(whole, outliner->file->bytes));
    const char *opening = strstr(text, "```");
    const char *closing = opening != NULL ? g_strrstr(opening + strlen("```"), "```") : NULL;
    if (closing == NULL)
        return;
    size_t next = *index + 1;
    while (node_is(nodes_at(nodes, next), "attribute_item"))
        next++;
    bool is_inner = text_equal(side, "inner");
    Item *item = outliner_add(outliner, outliner->outline->examples, first, last,
                              is_inner ? NO_NODE : node_field(nodes_at(nodes, next), "name"));
    if (is_inner)
        text_set(&item->name, "//!");
    item->whole.end = whole.start + strlen(text);
    item->body =
        (Range){whole.start + (opening - text), whole.start + (closing - text) + strlen("```")};
}

/* `first` is where the comments and attributes above the item at `index` start. */
static void read_test_only(Outliner *outliner, const Nodes *nodes, size_t first, size_t index,
                           bool is_nested)
{
    g_autoptr(GPtrArray) attributes = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = first; i < index; i++) {
        if (node_is(nodes_at(nodes, i), "attribute_item"))
            g_ptr_array_add(attributes, node_text(nodes_at(nodes, i), outliner->syntax->text));
    }
    TSNode node = nodes_at(nodes, index);
    if (ts_node_is_error(node) || !ts_node_is_named(node) ||
        !item_has_attribute(&(Item){.attributes = attributes}, "^(?:" TEST_ONLY_ATTRIBUTE ")"))
        return;
    Item *item = outliner_add(outliner, outliner->outline->test_only, nodes_at(nodes, first), node,
                              node_field(node, "name"));
    item->body = outliner_range(outliner, node);
    item->is_nested |= is_nested;
    g_ptr_array_extend_and_steal(item->attributes, g_steal_pointer(&attributes));
}

/* Comments and attributes are the siblings of what they are about, so they are read from above. */
static void read_members(Outliner *outliner, TSNode parent)
{
    bool holds_items =
        strings_contain(STRINGS("source_file", "declaration_list", "block",
                                "field_declaration_list", "enum_variant_list", "ERROR"),
                        ts_node_type(parent));
    g_autoptr(Nodes) nodes = g_array_new(FALSE, FALSE, sizeof(TSNode));
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(parent);
    FOR_EACH_CHILD(child, &cursor)
        g_array_append_val(nodes, child);
    TSNode previous = NO_NODE;
    for (size_t i = 0, first = 0; i < nodes->len; i++) {
        TSNode node = nodes_at(nodes, i);
        const char *side = node_exists(node_field(node, "inner")) ? "inner" : "outer";
        if (is_doc(node, side))
            read_documentation(outliner, nodes, &i, side);
        if (g_str_has_suffix(ts_node_type(node), "_comment")) {
            /* A comment at the top of the file, or at the end of a line, stays where it is. */
            bool stays =
                !node_exists(previous) || node_first_line(node) == node_last_line(previous);
            if (text_equal(side, "inner") ||
                (stays && i == first && !node_exists(node_field(node, "outer"))))
                first = i + 1;
        } else if (!node_is(node, "attribute_item")) {
            if (first < i && holds_items)
                read_test_only(outliner, nodes, first, i,
                               g_str_has_suffix(ts_node_type(parent), "_list") ||
                                   node_is(parent, "block"));
            first = i + 1;
            previous = node;
        }
    }
}

static bool is_public(const Item *item, TSNode node)
{
    const char *outer = item->parent != NULL ? item->parent->node_type : "";
    return g_str_has_prefix(item->modifiers, "pub ") || node_is(node, "impl_item") ||
           strings_contain(STRINGS("trait_item", "enum_item", "enum_variant"), outer) ||
           item_has_attribute(item, "^#\\[macro_export\\b");
}

static void read_node(Outliner *outliner, Trail trail, Item *item)
{
    const Syntax *syntax = outliner->syntax;
    GPtrArray *modules = outliner->outline->modules;
    TSNode node = trail_up(trail, 0);
    if (modules->len == 0)
        g_ptr_array_add(modules, outliner_add(outliner, NULL, node, node, NO_NODE));
    if (item != NULL) {
        item->is_public = is_public(item, node);
        item->is_test =
            item->is_function && *item->name != '$' && item_has_attribute(item, "^" TEST_ATTRIBUTE);
        if (node_is(node, "mod_item"))
            g_ptr_array_add(modules, item);
    } else if (node_is(node, "inner_attribute_item")) {
        const Item *module = outliner->enclosing ?: modules->pdata[0];
        g_ptr_array_add(module->attributes, node_text(node, syntax->text));
    } else if (syntax_role(syntax, node) == ROLE_IMPORT &&
               syntax_spells(syntax, node_first_child(node), STRINGS("pub"))) {
        read_reexports(outliner, node);
    } else if (node_is(node, "token_tree") && !node_is(trail_up(trail, 1), "token_tree") &&
               !outliner_is_local(outliner)) {
        /* The grammar leaves a macro's arguments as tokens, but here they are mostly items. */
        Range inside = outliner_range(outliner, node);
        if (inside.end - inside.start > strlen("{}"))
            outliner_read(outliner, syntax->language, (Range){inside.start + 1, inside.end - 1},
                          outliner->lines_before + node_first_line(node));
    }
    if (ts_node_named_child_count(node) > 0)
        read_members(outliner, node);
}

const Language language_rust = {
    .name = "Rust",
    .extensions = STRINGS("rs"),
    .test_files = "^(tests?|.*_(tests?|unittest|spec))\\.rs$",
    .inline_tests = INLINE_ITEMS,
    .grammar = tree_sitter_rust,
    .shapes = shapes,
    .read_import = read_import,
    .read_node = read_node,
    .import_start = LINE_START "(pub\\S* )?(use|extern crate) ",
    .test_start = LINE_START "(" TEST_ONLY_ATTRIBUTE "|//[/!].*?```)",
};
