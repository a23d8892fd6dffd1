#include "checks/syntax/outliner.h"
#include "gate/base/regex.h"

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
    {"decorator", ROLE_ATTRIBUTE},
    {0},
};

static void read_import(const Syntax *syntax, TSNode statement, GPtrArray *imports)
{
    TSNode from = node_field(statement, "module_name");
    g_autoptr(Nodes) items = node_children(statement);
    for (size_t i = node_exists(from) ? 1 : 0; i < items->len; i++) {
        TSNode item = nodes_at(items, i);
        TSNode alias = node_field(item, "alias");
        char *name = node_text(node_exists(alias) ? node_field(item, "name") : item, syntax->text);
        char *local = node_is(item, "wildcard_import")
                          ? NULL
                          : node_text(node_exists(alias) ? alias : item, syntax->text);
        if (node_exists(from))
            imports_add(imports, item, node_text(from, syntax->text), name, local);
        else
            imports_add(imports, item, name, NULL, local);
    }
}

static void read_examples(Outliner *outliner, TSNode string, TSNode name)
{
    while (node_is(string, "parenthesized_expression"))
        string = node_first_child(string);
    Blob source = node_source(string, outliner->syntax->text);
    g_autoptr(GMatchInfo) match = NULL;
    int prompt = 0;
    if (syntax_role(outliner->syntax, string) != ROLE_STRING ||
        !regex_match_in(REGEX(LINE_START ">>> "), source.bytes, source.size, &match))
        return;
    g_match_info_fetch_pos(match, 0, &prompt, NULL);
    Item *item = outliner_add(outliner, outliner->outline->examples, string, string, name);
    item->body = (Range){item->whole.start + prompt, item->whole.end};
}

static void read_docstring(Outliner *outliner, TSNode body, TSNode name)
{
    if (node_is(node_first_child(body), "expression_statement"))
        read_examples(outliner, node_first_child(node_first_child(body)), name);
}

static void read_node(Outliner *outliner, Trail trail, Item *item)
{
    TSNode node = trail_up(trail, 0);
    if (trail.length == 1)
        read_docstring(outliner, node, NO_NODE);
    if (node_is(node, "pair") &&
        syntax_spells(outliner->syntax, node_field(trail_up(trail, 2), "left"),
                      STRINGS("__test__")))
        read_examples(outliner, node_field(node, "value"), node_field(node, "key"));
    if (item == NULL)
        return;
    read_docstring(outliner, node_field(node, "body"), node_field(node, "name"));
    item->is_public =
        item->name[0] != '_' || (item->parent != NULL && g_str_has_suffix(item->name, "__"));
    item->is_test = node_is(node, "function_definition") && g_str_has_prefix(item->name, "test") &&
                    !item_has_attribute(item, "^@[\\w.]*\\bfixture\\b");
    TSNode all = text_equal(item->qualified, "__all__") ? node_field(node, "right") : NO_NODE;
    g_autoptr(Nodes) names =
        node_children(syntax_role(outliner->syntax, all) == ROLE_LIST ? all : NO_NODE);
    outliner->exports_only_listed |= syntax_role(outliner->syntax, all) == ROLE_LIST;
    FOR_EACH_TS_NODE(name, names)
        outliner_list_export(outliner, name);
}

const Language language_python = {
    .name = "Python",
    .extensions = STRINGS("py", "pyw"),
    .test_files = "^(conftest|tests?|test[_-].*|.*_(tests?|unittest|spec))\\.py$",
    .inline_tests = INLINE_EXAMPLES,
    .interpreter = "^#!.*\\bpython",
    .grammar = tree_sitter_python,
    .shapes = shapes,
    .read_import = read_import,
    .read_node = read_node,
    .imports_alike = STRINGS("pyx"),
    .import_start = LINE_START "(from \\S+ )?import ",
    .test_start = LINE_START "((async )?def test|>>> )",
};
