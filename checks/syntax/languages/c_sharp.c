#include "checks/syntax/outliner.h"
#include "gate/base/regex.h"

const TSLanguage *tree_sitter_c_sharp(void);

#define TEST_ATTRIBUTE                                                                             \
    "(\\w+\\.)*(\\w*(Fact|Theory)|Test(Case(Source)?)?|(Data)?TestMethod)(Attribute)?\\b"

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"invocation_expression", ROLE_CALL, "function", "arguments"},
    {"variable_declarator", ROLE_ASSIGNMENT, "name"},
    {"method_declaration", ROLE_METHOD, "name", "body"},
    {"constructor_declaration", ROLE_METHOD, "name", "body"},
    {"operator_declaration", ROLE_METHOD, "operator", "body"},
    {"local_function_statement", ROLE_FUNCTION, "name", "body"},
    {"accessor_declaration", ROLE_METHOD, "name", "body"},
    {"lambda_expression", ROLE_METHOD, "name", "body"},
    {"parameter_list", ROLE_PARAMETERS},
    {"block", ROLE_BLOCK},
    {"return_statement", ROLE_RETURN},
    {"using_directive", ROLE_IMPORT},
    {"class_declaration", ROLE_TYPE, "name"},
    {"struct_declaration", ROLE_TYPE, "name"},
    {"record_declaration", ROLE_TYPE, "name"},
    {"interface_declaration", ROLE_TYPE, "name"},
    {"enum_declaration", ROLE_TYPE, "name"},
    {"enum_member_declaration", ROLE_DECLARATION, "name"},
    {"property_declaration", ROLE_DECLARATION, "name"},
    {"delegate_declaration", ROLE_DECLARATION, "name"},
    {"attribute", ROLE_ATTRIBUTE},
    {"attribute_list", ROLE_MODIFIERS},
    {"modifier", ROLE_MODIFIERS},
    {"field_declaration", ROLE_MODIFIERS},
    {"event_field_declaration", ROLE_MODIFIERS},
    {"variable_declaration", ROLE_MODIFIERS},
    {0},
};

static void read_import(const Syntax *syntax, TSNode node, GPtrArray *imports)
{
    g_autoptr(Nodes) parts = node_children(node);
    TSNode alias = node_field(node, "name");
    imports_add(imports, node, node_text(nodes_at(parts, parts->len - 1), syntax->text),
                node_exists(alias) ? NULL : g_strdup(IMPORT_ALL), node_text(alias, syntax->text));
}

static void read_node(G_GNUC_UNUSED Outliner *outliner, G_GNUC_UNUSED Trail trail, Item *item)
{
    if (item == NULL)
        return;
    bool is_public_by_default =
        item->parent != NULL &&
        strings_contain(STRINGS("interface_declaration", "enum_declaration"),
                        item->parent->node_type);
    item->is_public =
        !pattern_finds("\\bprivate ", item->modifiers) &&
        (is_public_by_default || pattern_finds("\\b(public|protected) ", item->modifiers));
    item->is_test = item->is_function && item_has_attribute(item, "^" TEST_ATTRIBUTE);
}

const Language language_c_sharp = {
    .name = "C#",
    .extensions = STRINGS("cs"),
    .test_files = "[a-z0-9]Tests?\\.\\w+$",
    .grammar = tree_sitter_c_sharp,
    .shapes = shapes,
    .read_import = read_import,
    .read_node = read_node,
    .import_start = LINE_START "(global )?using (?!var |\\()",
    .test_start = LINE_START "\\[" TEST_ATTRIBUTE,
};
