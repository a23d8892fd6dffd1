#include "checks/syntax/outliner.h"
#include "gate/base/regex.h"

const TSLanguage *tree_sitter_php(void);

static const Shape shapes[] = {
    {"name", ROLE_NAME},
    {"variable_name", ROLE_NAME},
    {"function_call_expression", ROLE_CALL, "function", "arguments"},
    {"string", ROLE_STRING},
    {"encapsed_string", ROLE_STRING},
    {"string_content", ROLE_STRING_TEXT},
    {"argument", ROLE_WRAPPER},
    {"parenthesized_expression", ROLE_WRAPPER},
    {"arguments", ROLE_LIST},
    {"function_definition", ROLE_FUNCTION, "name", "body"},
    {"method_declaration", ROLE_METHOD, "name", "body"},
    {"anonymous_function", ROLE_METHOD, "name", "body"},
    {"arrow_function", ROLE_METHOD, "name", "body"},
    {"formal_parameters", ROLE_PARAMETERS},
    {"compound_statement", ROLE_BLOCK},
    {"return_statement", ROLE_RETURN},
    {"namespace_use_declaration", ROLE_IMPORT},
    {"require_expression", ROLE_IMPORT},
    {"require_once_expression", ROLE_IMPORT},
    {"include_expression", ROLE_IMPORT},
    {"include_once_expression", ROLE_IMPORT},
    {"class_declaration", ROLE_TYPE, "name"},
    {"interface_declaration", ROLE_TYPE, "name"},
    {"trait_declaration", ROLE_TYPE, "name"},
    {"enum_declaration", ROLE_TYPE, "name"},
    {"enum_case", ROLE_DECLARATION, "name"},
    {"const_element", ROLE_DECLARATION},
    {"property_element", ROLE_DECLARATION, "name"},
    {"attribute", ROLE_ATTRIBUTE},
    {"attribute_list", ROLE_MODIFIERS},
    {"attribute_group", ROLE_MODIFIERS},
    {"visibility_modifier", ROLE_MODIFIERS},
    {"readonly_modifier", ROLE_MODIFIERS},
    {"reference_modifier", ROLE_MODIFIERS},
    {"const_declaration", ROLE_MODIFIERS},
    {"property_declaration", ROLE_MODIFIERS},
    {0},
};

static void read_import(const Syntax *syntax, TSNode node, GPtrArray *imports)
{
    TSNode first = syntax_unwrap(syntax, node_first_child(node));
    if (!node_is(node, "namespace_use_declaration")) {
        /* Of `__DIR__ . '/a.php'`, only the end is known. */
        TSNode path = node_is(first, "binary_expression") ? node_field(first, "right") : first;
        if (syntax_role(syntax, path) == ROLE_STRING)
            imports_add(imports, node, node_unquoted(path, syntax->text), NULL, NULL);
        return;
    }
    TSNode group = node_field(node, "body");
    g_autofree char *prefix = node_text(node_exists(group) ? first : NO_NODE, syntax->text);
    g_autoptr(Nodes) clauses = node_children(node_exists(group) ? group : node);
    FOR_EACH_TS_NODE(clause, clauses) {
        g_autofree char *own = node_text(node_first_child(clause), syntax->text);
        imports_add_path(imports, clause,
                         g_strconcat(prefix, *prefix != '\0' ? "\\" : "", own, NULL), "\\",
                         node_text(node_field(clause, "alias"), syntax->text));
    }
}

static bool has_test_comment(const Syntax *syntax, TSNode method)
{
    TSNode comment = ts_node_prev_sibling(method);
    Blob source = node_source(node_is(comment, "comment") ? comment : NO_NODE, syntax->text);
    return pattern_finds_in_blob("\\*\\s++@test\\b", &source);
}

static void read_node(Outliner *outliner, Trail trail, Item *item)
{
    const Syntax *syntax = outliner->syntax;
    TSNode node = trail_up(trail, 0);
    if (item != NULL) {
        item->is_public = strstr(item->modifiers, "private ") == NULL;
        item->is_test =
            item->is_function && *item->name != '\0' &&
            !pattern_finds("private |protected ", item->modifiers) &&
            (g_str_has_prefix(item->name, "test") || item_has_attribute(item, "(^|\\\\)Test$") ||
             has_test_comment(syntax, node));
    } else if (syntax_role(syntax, node) == ROLE_CALL &&
               syntax_spells(syntax, syntax_first(syntax, node), STRINGS("it", "test"))) {
        g_autoptr(Nodes) arguments = syntax_arguments(syntax, node);
        outliner_add_test_call(outliner, trail, syntax_unwrap(syntax, nodes_at(arguments, 0)),
                               syntax_unwrap(syntax, nodes_at(arguments, 1)));
    }
}

const Language language_php = {
    .name = "PHP",
    .extensions = STRINGS("php"),
    .test_files = "[a-z0-9]Tests?\\.\\w+$",
    .interpreter = "^#!.*\\bphp",
    .grammar = tree_sitter_php,
    .shapes = shapes,
    .read_import = read_import,
    .read_node = read_node,
    .import_start = LINE_START "use |\\b(require|include)(_once)?\\b",
    .test_start = LINE_START "((public )?\\Kfunction test|#\\[Test]|(it|test)\\(['\"])",
    .preamble = "<?php ",
};
