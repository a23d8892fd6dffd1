#include "checks/syntax/outliner.h"

const TSLanguage *tree_sitter_bash(void);

static const Shape shapes[] = {
    {"function_definition", ROLE_FUNCTION, "name", "body"},
    {0},
};

static void read_node(Outliner *outliner, Trail trail, Item *item)
{
    const Syntax *syntax = outliner->syntax;
    TSNode node = trail_up(trail, 0);
    if (item != NULL)
        item->is_public = true;
    else if (node_is(node, "command") &&
             syntax_spells(syntax, node_field(node, "name"), STRINGS("source", ".")))
        imports_add(outliner->outline->imports, node,
                    node_unquoted(node_field(node, "argument"), syntax->text), g_strdup(IMPORT_ALL),
                    NULL);
    else if (node_is(node, "variable_assignment") &&
             node_is(trail_up(trail, 1), "declaration_command") &&
             node_is(ts_node_child(trail_up(trail, 1), 0), "export"))
        outliner_list_export(outliner, node_field(node, "name"));
}

const Language language_bash = {
    .name = "Shell",
    .extensions = STRINGS("sh", "bash", "zsh", "ksh"),
    .test_files = "^(test[_-].*|.*_(tests?|unittest|spec))\\.sh$",
    .is_glue = true,
    .interpreter = "^#!.*\\b(ba|da|z|k)?sh\\b",
    .grammar = tree_sitter_bash,
    .shapes = shapes,
    .read_node = read_node,
    .import_start = LINE_START "(source|\\.) ",
};
