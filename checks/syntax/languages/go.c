#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/scopes.h"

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
    {0},
};

static void read_import(Syntax *syntax, TSNode spec)
{
    g_autofree char *package = name_of_module(syntax, node_field(spec, "path"));
    g_autofree char *alias = node_text(node_field(spec, "name"), syntax->text);
    const char *last_dot = strrchr(package, '.');
    if (text_equal(alias, "."))
        scopes_import_all(syntax, package);
    else if (!text_empty(alias))
        scopes_import(syntax, alias, package);
    else
        scopes_import(syntax, last_dot != NULL ? last_dot + 1 : package, package);
}

const Language language_go = {
    .name = "Go",
    .extensions = STRINGS("go"),
    .grammar = tree_sitter_go,
    .shapes = shapes,
    .read_import = read_import,
};
