#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/scopes.h"

const TSLanguage *tree_sitter_java(void);

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"type_identifier", ROLE_NAME},
    {"field_access", ROLE_MEMBER, "object", "field"},
    {"scoped_type_identifier", ROLE_MEMBER},
    {"array_access", ROLE_INDEX, "array", "index"},
    {"method_invocation", ROLE_CALL, "name", "arguments", .receiver = "object"},
    {"object_creation_expression", ROLE_CALL, "type", "arguments"},
    {"variable_declarator", ROLE_ASSIGNMENT, "name", "value"},
    {"resource", ROLE_ASSIGNMENT, "name", "value"},
    {"assignment_expression", ROLE_ASSIGNMENT, "left", "right", .writes_outwards = true},
    {"enhanced_for_statement", ROLE_LOOP, "name", "value"},
    {"string_literal", ROLE_STRING},
    {"string_fragment", ROLE_STRING_TEXT},
    {"multiline_string_fragment", ROLE_STRING_TEXT},
    {"escape_sequence", ROLE_STRING_TEXT},
    {"decimal_integer_literal", ROLE_LITERAL},
    {"character_literal", ROLE_LITERAL},
    {"true", ROLE_LITERAL},
    {"false", ROLE_LITERAL},
    {"binary_expression", ROLE_OPERATION, "left", "right"},
    {"ternary_expression", ROLE_CHOICE, "consequence", "alternative"},
    {"parenthesized_expression", ROLE_WRAPPER},
    {"generic_type", ROLE_WRAPPER},
    {"cast_expression", ROLE_WRAPPER, "value"},
    {"array_creation_expression", ROLE_WRAPPER, "value"},
    {"argument_list", ROLE_LIST},
    {"array_initializer", ROLE_LIST},
    {"method_declaration", ROLE_METHOD, "name", "body"},
    {"constructor_declaration", ROLE_METHOD, "name", "body"},
    {"lambda_expression", ROLE_METHOD, "name", "body"},
    {"formal_parameters", ROLE_PARAMETERS},
    {"inferred_parameters", ROLE_PARAMETERS},
    {"block", ROLE_BLOCK},
    {"switch_block_statement_group", ROLE_BLOCK},
    {"return_statement", ROLE_RETURN},
    {"import_declaration", ROLE_IMPORT},
    {0},
};

/* The patterns name classes without their packages, so they match with or without an import. */
static void read_import(Syntax *syntax, TSNode declaration)
{
    g_autoptr(Nodes) parts = node_children(declaration);
    g_autofree char *imported = node_text(nodes_at(parts, 0), syntax->text);
    const char *last_dot = strrchr(imported, '.');
    if (node_is(nodes_at(parts, 1), "asterisk"))
        scopes_import_all(syntax, imported);
    else if (last_dot != NULL)
        scopes_import(syntax, last_dot + 1, imported);
}

const Language language_java = {
    .name = "Java",
    .extensions = STRINGS("java"),
    .grammar = tree_sitter_java,
    .shapes = shapes,
    .read_import = read_import,
};
