#include "checks/syntax/outliner.h"
#include "gate/base/regex.h"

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
    {"preproc_include", ROLE_IMPORT},
    {"preproc_def", ROLE_DECLARATION, "name"},
    {"preproc_function_def", ROLE_DECLARATION, "name"},
    {"declaration", ROLE_MODIFIERS},
    {"type_definition", ROLE_MODIFIERS},
    {0},
};

static void read_import(const Syntax *syntax, TSNode include, GPtrArray *imports)
{
    imports_add(imports, include, node_unquoted(node_field(include, "path"), syntax->text),
                g_strdup(IMPORT_ALL), NULL);
}

static void read_node(Outliner *outliner, Trail trail, Item *item)
{
    const Syntax *syntax = outliner->syntax;
    TSNode node = trail_up(trail, 0);
    TSNode parent = trail_up(trail, 1);
    /* A prototype, a typedef or a variable without a value is only a declarator. */
    if (item == NULL && syntax_role(syntax, parent) == ROLE_MODIFIERS &&
        !outliner_is_local(outliner) &&
        ts_node_start_byte(node) >=
            outliner_range(outliner, node_field(parent, "declarator")).start - outliner->offset) {
        TSNode name = node;
        while (g_str_has_suffix(ts_node_type(name), "declarator") &&
               node_exists(node_first_child(name)))
            name = node_is(name, "parenthesized_declarator") ||
                           !node_exists(node_field(name, "declarator"))
                       ? node_first_child(name)
                       : node_field(name, "declarator");
        if (!g_str_has_suffix(ts_node_type(name), "identifier"))
            return;
        item = outliner_declare(outliner, trail, name);
        parameters_read(syntax, node, item->parameters);
    }
    /* Only a header shows its macros and types to other files. */
    if (item != NULL)
        item->is_public = g_str_has_suffix(outliner->file->path, ".h") ||
                          (syntax_role(syntax, node) != ROLE_DECLARATION &&
                           !pattern_finds("\\b(static|typedef) ", item->modifiers));
}

const Language language_c = {
    .name = "C",
    .extensions = STRINGS("c", "h"),
    .test_files = "^(tests?|test[_-].*|.*_(tests?|unittest|spec))\\.c$",
    .grammar = tree_sitter_c,
    .shapes = shapes,
    .read_import = read_import,
    .read_node = read_node,
    .imports_alike = STRINGS("cc", "cpp", "cxx", "hh", "hpp"),
    .import_start = LINE_START "# *include",
};
