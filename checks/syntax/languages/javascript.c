#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/scopes.h"

const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"property_identifier", ROLE_NAME},
    {"shorthand_property_identifier_pattern", ROLE_NAME},
    {"import", ROLE_NAME},
    {"meta_property", ROLE_NAME},
    {"member_expression", ROLE_MEMBER, "object", "property"},
    {"subscript_expression", ROLE_INDEX, "object", "index"},
    {"call_expression", ROLE_CALL, "function", "arguments"},
    {"new_expression", ROLE_CALL, "constructor", "arguments"},
    {"variable_declarator", ROLE_ASSIGNMENT, "name", "value"},
    {"assignment_expression", ROLE_ASSIGNMENT, "left", "right", .writes_outwards = true},
    {"augmented_assignment_expression", ROLE_ASSIGNMENT, "left", "right"},
    {"for_in_statement", ROLE_LOOP, "left", "right"},
    {"pair", ROLE_PAIR, "key", "value"},
    {"pair_pattern", ROLE_PAIR, "key", "value"},
    {"string", ROLE_STRING},
    {"template_string", ROLE_STRING},
    {"string_fragment", ROLE_STRING_TEXT},
    {"escape_sequence", ROLE_STRING_TEXT},
    {"number", ROLE_LITERAL},
    {"true", ROLE_LITERAL},
    {"false", ROLE_LITERAL},
    {"binary_expression", ROLE_OPERATION, "left", "right"},
    {"ternary_expression", ROLE_CHOICE, "consequence", "alternative"},
    {"template_substitution", ROLE_WRAPPER},
    {"parenthesized_expression", ROLE_WRAPPER},
    {"sequence_expression", ROLE_SEQUENCE},
    {"await_expression", ROLE_WRAPPER},
    {"as_expression", ROLE_WRAPPER},
    {"satisfies_expression", ROLE_WRAPPER},
    {"non_null_expression", ROLE_WRAPPER},
    {"arguments", ROLE_LIST},
    {"array", ROLE_LIST},
    {"array_pattern", ROLE_LIST},
    {"object", ROLE_LIST},
    {"object_pattern", ROLE_ENTRIES},
    {"function_declaration", ROLE_FUNCTION, "name", "body"},
    {"function_expression", ROLE_METHOD, "name", "body"},
    {"arrow_function", ROLE_METHOD, "name", "body"},
    {"method_definition", ROLE_METHOD, "name", "body"},
    {"formal_parameters", ROLE_PARAMETERS},
    {"statement_block", ROLE_BLOCK},
    {"switch_case", ROLE_BLOCK},
    {"return_statement", ROLE_RETURN},
    {"import_statement", ROLE_IMPORT},
    {0},
};

static void import_as(Syntax *syntax, TSNode name, const char *imported)
{
    g_autofree char *local = node_text(name, syntax->text);
    scopes_import(syntax, local, imported);
}

static void import_members(Syntax *syntax, TSNode list, const char *module)
{
    g_autoptr(Nodes) specifiers = node_children(list);
    FOR_EACH_TS_NODE(specifier, specifiers) {
        TSNode name = node_field(specifier, "name");
        TSNode alias = node_field(specifier, "alias");
        g_autofree char *member = name_of_key(syntax, name);
        g_autofree char *imported = g_strconcat(module, ".", member, NULL);
        import_as(syntax, node_exists(alias) ? alias : name,
                  text_equal(member, "default") ? module : imported);
    }
}

static void read_import(Syntax *syntax, TSNode statement)
{
    TSNode clause = node_first_child(statement);
    TSNode source =
        node_field(node_is(clause, "import_require_clause") ? clause : statement, "source");
    g_autofree char *module = name_of_module(syntax, source);
    g_autoptr(Nodes) items = node_children(clause);
    FOR_EACH_TS_NODE(item, items) {
        if (node_is(item, "identifier"))
            import_as(syntax, item, module);
        else if (node_is(item, "namespace_import"))
            import_as(syntax, node_first_child(item), module);
        else if (node_is(item, "named_imports"))
            import_members(syntax, item, module);
    }
}

const Language language_javascript = {
    .name = "JavaScript",
    .extensions = STRINGS("js", "cjs", "mjs", "jsx"),
    .interpreter = "^#!.*\\bnode\\b",
    .grammar = tree_sitter_javascript,
    .shapes = shapes,
    .read_import = read_import,
};

const Language language_typescript = {
    .name = "TypeScript",
    .extensions = STRINGS("ts", "cts", "mts"),
    .grammar = tree_sitter_typescript,
    .shapes = shapes,
    .read_import = read_import,
};

const Language language_tsx = {
    .name = "TSX",
    .extensions = STRINGS("tsx"),
    .grammar = tree_sitter_tsx,
    .shapes = shapes,
    .read_import = read_import,
};
