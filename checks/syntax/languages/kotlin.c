#include "checks/syntax/outliner.h"
#include "gate/base/regex.h"

const TSLanguage *tree_sitter_kotlin(void);

#define TEST_ANNOTATION "@[\\w.]*Test\\b"

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"function_declaration", ROLE_FUNCTION, "name"},
    {"secondary_constructor", ROLE_METHOD, "name"},
    {"lambda_literal", ROLE_METHOD, "name"},
    {"anonymous_function", ROLE_METHOD, "name"},
    {"function_value_parameters", ROLE_PARAMETERS},
    {"function_body", ROLE_BLOCK},
    {"block", ROLE_BLOCK},
    {"return_expression", ROLE_RETURN},
    {"import", ROLE_IMPORT},
    {"class_declaration", ROLE_TYPE, "name"},
    {"object_declaration", ROLE_TYPE, "name"},
    {"variable_declaration", ROLE_DECLARATION},
    {"type_alias", ROLE_DECLARATION, "type"},
    {"annotation", ROLE_ATTRIBUTE},
    {"modifiers", ROLE_MODIFIERS},
    {"parameter_modifiers", ROLE_MODIFIERS},
    {"property_declaration", ROLE_MODIFIERS},
    {0},
};

static void read_import(const Syntax *syntax, TSNode node, GPtrArray *imports)
{
    g_autoptr(Nodes) parts = node_children(node);
    g_autofree char *source = node_text(node, syntax->text);
    char *path = node_text(nodes_at(parts, 0), syntax->text);
    if (strchr(source, '*') != NULL)
        imports_add(imports, node, path, g_strdup(IMPORT_ALL), NULL);
    else
        imports_add_path(imports, node, path, ".", node_text(nodes_at(parts, 1), syntax->text));
}

static void read_node(Outliner *outliner, Trail trail, Item *item)
{
    if (item == NULL)
        return;
    /* The grammar gives the body no field. */
    item->body =
        outliner_range(outliner, syntax_child(outliner->syntax, trail_up(trail, 0), ROLE_BLOCK));
    item->is_public = !pattern_finds("\\b(private|internal) ", item->modifiers);
    item->is_test = item->is_function && item_has_attribute(item, "^" TEST_ANNOTATION);
}

const Language language_kotlin = {
    .name = "Kotlin",
    .extensions = STRINGS("kt"),
    .test_files = "[a-z0-9]Tests?\\.\\w+$",
    .imports_alike = STRINGS("scala", "swift"),
    .grammar = tree_sitter_kotlin,
    .shapes = shapes,
    .read_import = read_import,
    .read_node = read_node,
    .import_start = LINE_START "import ",
    .test_start = LINE_START TEST_ANNOTATION,
};
