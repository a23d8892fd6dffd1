#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/scopes.h"

const TSLanguage *tree_sitter_python(void);

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"attribute", ROLE_MEMBER, "object", "attribute"},
    {"subscript", ROLE_INDEX, "value", "subscript"},
    {"call", ROLE_CALL, "function", "arguments"},
    {"assignment", ROLE_ASSIGNMENT, "left", "right"},
    {"augmented_assignment", ROLE_ASSIGNMENT, "left", "right"},
    {"named_expression", ROLE_ASSIGNMENT, "name", "value"},
    {"as_pattern", ROLE_LOOP, "alias"},
    {"for_statement", ROLE_LOOP, "left", "right"},
    {"keyword_argument", ROLE_PAIR, "name", "value"},
    {"pair", ROLE_PAIR, "key", "value"},
    {"string", ROLE_STRING},
    {"concatenated_string", ROLE_STRING},
    {"string_content", ROLE_STRING_TEXT},
    {"string_start", ROLE_QUOTE},
    {"string_end", ROLE_QUOTE},
    {"integer", ROLE_LITERAL},
    {"float", ROLE_LITERAL},
    {"true", ROLE_LITERAL},
    {"false", ROLE_LITERAL},
    {"binary_operator", ROLE_OPERATION, "left", "right"},
    {"boolean_operator", ROLE_CHOICE, "left", "right"},
    {"conditional_expression", ROLE_CHOICE},
    {"interpolation", ROLE_WRAPPER, "expression"},
    {"parenthesized_expression", ROLE_WRAPPER},
    {"as_pattern_target", ROLE_WRAPPER},
    {"await", ROLE_WRAPPER},
    {"dictionary_splat", ROLE_WRAPPER},
    {"argument_list", ROLE_LIST},
    {"list", ROLE_LIST},
    {"tuple", ROLE_LIST},
    {"pattern_list", ROLE_LIST},
    {"tuple_pattern", ROLE_LIST},
    {"dictionary", ROLE_LIST},
    {"function_definition", ROLE_FUNCTION, "name", "body"},
    {"lambda", ROLE_METHOD, "name", "body"},
    {"class_definition", ROLE_CLASS},
    {"parameters", ROLE_PARAMETERS},
    {"lambda_parameters", ROLE_PARAMETERS},
    {"global_statement", ROLE_EXPOSURE},
    {"nonlocal_statement", ROLE_EXPOSURE},
    {"block", ROLE_BLOCK},
    {"return_statement", ROLE_RETURN},
    {"import_statement", ROLE_IMPORT},
    {"import_from_statement", ROLE_IMPORT},
    {0},
};

static void read_import(Syntax *syntax, TSNode statement)
{
    TSNode from = node_field(statement, "module_name");
    g_autofree char *module = node_text(from, syntax->text);
    g_autoptr(Nodes) items = node_children(statement);
    for (size_t i = node_exists(from) ? 1 : 0; i < items->len; i++) {
        TSNode item = nodes_at(items, i);
        TSNode alias = node_field(item, "alias");
        g_autofree char *local = node_text(node_exists(alias) ? alias : item, syntax->text);
        g_autofree char *name =
            node_text(node_exists(alias) ? node_field(item, "name") : item, syntax->text);
        bool is_member = node_exists(from) && !text_equal(module, "builtins");
        g_autofree char *imported =
            is_member ? g_strconcat(module, ".", name, NULL) : g_strdup(name);
        if (node_is(item, "wildcard_import"))
            scopes_import_all(syntax, module);
        else
            scopes_import(syntax, local, imported);
    }
}

const Language language_python = {
    .name = "Python",
    .extensions = STRINGS("py", "pyw"),
    .interpreter = "^#!.*\\bpython",
    .grammar = tree_sitter_python,
    .shapes = shapes,
    .read_import = read_import,
};
