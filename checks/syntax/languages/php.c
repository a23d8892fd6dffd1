#include "checks/syntax/outliner.h"
#include "gate/base/regex.h"

const TSLanguage *tree_sitter_php(void);

/* Nothing of a text is left after `(int)`, so the type's name stands for the value. */
static TSNode find_cast_value(const Syntax *syntax, TSNode cast)
{
    TSNode type = node_field(cast, "type");
    Strings numbers = STRINGS("int", "integer", "float", "double", "bool", "boolean");
    return syntax_spells(syntax, type, numbers) ? type : node_field(cast, "value");
}

/* `$value` in `foreach ($all as $key => $value)`. */
static TSNode find_loop_variable(G_GNUC_UNUSED const Syntax *syntax, TSNode loop)
{
    g_autoptr(Nodes) parts = node_children(loop);
    return nodes_at(parts, 1);
}

/* `$a ?: $b` has no body. */
static TSNode find_first_outcome(G_GNUC_UNUSED const Syntax *syntax, TSNode choice)
{
    TSNode body = node_field(choice, "body");
    return node_exists(body) ? body : node_field(choice, "condition");
}

static const Shape shapes[] = {
    {"name", ROLE_NAME},
    {"variable_name", ROLE_NAME},
    {"qualified_name", ROLE_NAME},
    {"member_access_expression", ROLE_MEMBER, "object", "name"},
    {"nullsafe_member_access_expression", ROLE_MEMBER, "object", "name"},
    {"scoped_property_access_expression", ROLE_MEMBER, "scope", "name"},
    {"class_constant_access_expression", ROLE_MEMBER},
    {"subscript_expression", ROLE_INDEX},
    {"function_call_expression", ROLE_CALL, "function", "arguments"},
    {"member_call_expression", ROLE_CALL, "name", "arguments", .receiver = "object"},
    {"nullsafe_member_call_expression", ROLE_CALL, "name", "arguments", .receiver = "object"},
    {"scoped_call_expression", ROLE_CALL, "name", "arguments", .receiver = "scope"},
    {"object_creation_expression", ROLE_CALL},
    {"shell_command_expression", ROLE_CALL, .construct = "`"},
    {"echo_statement", ROLE_CALL, .construct = "echo"},
    {"print_intrinsic", ROLE_CALL, .construct = "print"},
    {"exit_statement", ROLE_CALL, .construct = "exit"},
    {"assignment_expression", ROLE_ASSIGNMENT, "left", "right"},
    {"augmented_assignment_expression", ROLE_ASSIGNMENT, "left", "right"},
    {"foreach_statement", ROLE_LOOP, .find_first = find_loop_variable},
    {"argument", ROLE_PAIR, .may_lack_key = true},
    {"array_element_initializer", ROLE_PAIR, .may_lack_key = true},
    {"string", ROLE_STRING},
    {"encapsed_string", ROLE_STRING},
    {"heredoc_body", ROLE_STRING},
    {"nowdoc_body", ROLE_STRING},
    {"string_content", ROLE_STRING_TEXT},
    {"nowdoc_string", ROLE_STRING_TEXT},
    {"escape_sequence", ROLE_STRING_TEXT},
    {"integer", ROLE_LITERAL},
    {"float", ROLE_LITERAL},
    {"boolean", ROLE_LITERAL},
    {"null", ROLE_LITERAL},
    {"cast_type", ROLE_LITERAL},
    {"binary_expression", ROLE_OPERATION, "left", "right"},
    {"conditional_expression", ROLE_CHOICE, NULL, "alternative", .find_first = find_first_outcome},
    {"cast_expression", ROLE_WRAPPER, .find_first = find_cast_value},
    {"heredoc", ROLE_WRAPPER, "value"},
    {"nowdoc", ROLE_WRAPPER, "value"},
    {"parenthesized_expression", ROLE_WRAPPER},
    {"error_suppression_expression", ROLE_WRAPPER},
    {"arguments", ROLE_LIST},
    {"array_creation_expression", ROLE_LIST},
    {"list_literal", ROLE_LIST},
    {"sequence_expression", ROLE_LIST},
    {"pair", ROLE_LIST},
    {"function_definition", ROLE_FUNCTION, "name", "body"},
    {"method_declaration", ROLE_METHOD, "name", "body"},
    {"anonymous_function", ROLE_METHOD, "name", "body"},
    {"arrow_function", ROLE_METHOD, "name", "body"},
    {"formal_parameters", ROLE_PARAMETERS},
    {"compound_statement", ROLE_BLOCK},
    {"colon_block", ROLE_BLOCK},
    {"case_statement", ROLE_BLOCK},
    {"default_statement", ROLE_BLOCK},
    {"return_statement", ROLE_RETURN},
    {"namespace_use_declaration", ROLE_IMPORT},
    {"require_expression", ROLE_IMPORT, .construct = "require"},
    {"require_once_expression", ROLE_IMPORT, .construct = "require_once"},
    {"include_expression", ROLE_IMPORT, .construct = "include"},
    {"include_once_expression", ROLE_IMPORT, .construct = "include_once"},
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
    Role role = syntax_role(syntax, node);
    if (role == ROLE_ASSIGNMENT || role == ROLE_PAIR)
        return;
    if (item != NULL) {
        item->is_public = strstr(item->modifiers, "private ") == NULL;
        item->is_test =
            item->is_function && *item->name != '\0' &&
            !pattern_finds("private |protected ", item->modifiers) &&
            (g_str_has_prefix(item->name, "test") || item_has_attribute(item, "(^|\\\\)Test$") ||
             has_test_comment(syntax, node));
    } else if (node_is(node, "function_call_expression") &&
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
