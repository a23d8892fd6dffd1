#include "checks/syntax/outliner.h"
#include "gate/base/regex.h"

const TSLanguage *tree_sitter_go(void);

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"field_identifier", ROLE_NAME},
    {"selector_expression", ROLE_MEMBER, "operand", "field"},
    {"index_expression", ROLE_INDEX, "operand", "index"},
    {"call_expression", ROLE_CALL, "function", "arguments"},
    {"short_var_declaration", ROLE_ASSIGNMENT, "left", "right"},
    {"assignment_statement", ROLE_ASSIGNMENT, "left", "right", .writes_outwards = true},
    {"var_spec", ROLE_ASSIGNMENT, "name", "value"},
    {"const_spec", ROLE_ASSIGNMENT, "name", "value"},
    {"range_clause", ROLE_LOOP, "left", "right"},
    {"keyed_element", ROLE_PAIR, "key", "value"},
    {"interpreted_string_literal", ROLE_STRING},
    {"raw_string_literal", ROLE_STRING},
    {"interpreted_string_literal_content", ROLE_STRING_TEXT},
    {"raw_string_literal_content", ROLE_STRING_TEXT},
    {"escape_sequence", ROLE_STRING_TEXT},
    {"int_literal", ROLE_LITERAL},
    {"true", ROLE_LITERAL},
    {"false", ROLE_LITERAL},
    {"binary_expression", ROLE_OPERATION, "left", "right"},
    {"expression_list", ROLE_WRAPPER},
    {"parenthesized_expression", ROLE_WRAPPER},
    {"literal_element", ROLE_WRAPPER},
    {"variadic_argument", ROLE_WRAPPER},
    {"composite_literal", ROLE_WRAPPER, "body"},
    {"argument_list", ROLE_LIST},
    {"literal_value", ROLE_LIST},
    {"function_declaration", ROLE_FUNCTION, "name", "body"},
    {"method_declaration", ROLE_METHOD, "name", "body"},
    {"func_literal", ROLE_METHOD, "name", "body"},
    {"parameter_list", ROLE_PARAMETERS},
    {"unary_expression", ROLE_EXPOSURE},
    {"block", ROLE_BLOCK},
    {"statement_list", ROLE_BLOCK},
    {"return_statement", ROLE_RETURN},
    {"import_spec", ROLE_IMPORT},
    {"type_spec", ROLE_TYPE, "name"},
    {"type_alias", ROLE_DECLARATION, "name"},
    {"field_declaration", ROLE_DECLARATION, "name"},
    {"method_elem", ROLE_DECLARATION, "name"},
    {0},
};

static void read_import(const Syntax *syntax, TSNode spec, GPtrArray *imports)
{
    char *package = node_unquoted(node_field(spec, "path"), syntax->text);
    TSNode alias = node_field(spec, "name");
    if (node_is(alias, "dot"))
        imports_add(imports, spec, package, g_strdup(IMPORT_ALL), NULL);
    else
        imports_add(imports, spec, package, NULL,
                    node_exists(alias) ? node_text(alias, syntax->text)
                                       : regex_capture(REGEX("([^/.]++)([/.]v\\d+)?$"), package));
}

static bool is_capital(const char *name)
{
    return g_unichar_isupper(g_utf8_get_char_validated(name, -1));
}

static void read_node(Outliner *outliner, Trail trail, Item *item)
{
    TSNode node = trail_up(trail, 0);
    if (item == NULL)
        return;
    /* The shapes find only the first name of `const A, B = 1, 2`. */
    g_autoptr(Nodes) parts = node_children(item->is_function ? NO_NODE : node);
    for (size_t i = 1; syntax_role(outliner->syntax, nodes_at(parts, i)) == ROLE_NAME; i++) {
        Item *other = outliner_declare(outliner, trail, nodes_at(parts, i));
        other->is_public = is_capital(other->name);
    }
    g_autofree char *receiver = node_text(
        node_field(node_first_child(node_field(node, "receiver")), "type"), outliner->syntax->text);
    g_autofree char *type = regex_capture(REGEX("([^*([\\s]+)"), receiver);
    if (type != NULL)
        text_setf(&item->qualified, "%s.%s", type, item->name);
    item->is_public = is_capital(item->name);
    item->is_test =
        node_is(node, "function_declaration") && pattern_finds("^Test(?!Main$)", item->name);
}

const Language language_go = {
    .name = "Go",
    .extensions = STRINGS("go"),
    .test_files = "_(tests?|unittest|spec)\\.go$",
    .grammar = tree_sitter_go,
    .shapes = shapes,
    .read_import = read_import,
    .read_node = read_node,
    .import_start = LINE_START "import\\b(?: *+\\([^)]*+)?",
    .test_start = LINE_START "func Test",
};
