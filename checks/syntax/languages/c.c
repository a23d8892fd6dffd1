#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/scopes.h"

const TSLanguage *tree_sitter_c(void);

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"field_identifier", ROLE_NAME},
    {"field_expression", ROLE_MEMBER, "argument", "field"},
    {"subscript_expression", ROLE_INDEX, "argument", "index"},
    {"call_expression", ROLE_CALL, "function", "arguments"},
    {"init_declarator", ROLE_ASSIGNMENT, "declarator", "value"},
    {"assignment_expression", ROLE_ASSIGNMENT, "left", "right", .writes_outwards = true},
    {"string_literal", ROLE_STRING},
    {"concatenated_string", ROLE_STRING},
    {"string_content", ROLE_STRING_TEXT},
    {"escape_sequence", ROLE_STRING_TEXT},
    {"number_literal", ROLE_LITERAL},
    {"true", ROLE_LITERAL},
    {"false", ROLE_LITERAL},
    {"conditional_expression", ROLE_CHOICE, "consequence", "alternative"},
    {"parenthesized_expression", ROLE_WRAPPER},
    {"cast_expression", ROLE_WRAPPER, "value"},
    {"pointer_declarator", ROLE_WRAPPER, "declarator"},
    {"function_declarator", ROLE_WRAPPER, "declarator"},
    {"argument_list", ROLE_LIST},
    {"function_definition", ROLE_METHOD, "declarator", "body"},
    {"parameter_list", ROLE_PARAMETERS},
    {"pointer_expression", ROLE_EXPOSURE},
    {"compound_statement", ROLE_BLOCK},
    {"case_statement", ROLE_BLOCK},
    {"return_statement", ROLE_RETURN},
    {0},
};

const Language language_c = {
    .name = "C",
    .extensions = STRINGS("c", "h"),
    .grammar = tree_sitter_c,
    .shapes = shapes,
};
