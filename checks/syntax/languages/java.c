#include "checks/syntax/outliner.h"
#include "gate/base/regex.h"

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
    {"class_declaration", ROLE_TYPE, "name"},
    {"interface_declaration", ROLE_TYPE, "name"},
    {"enum_declaration", ROLE_TYPE, "name"},
    {"record_declaration", ROLE_TYPE, "name"},
    {"annotation_type_declaration", ROLE_TYPE, "name"},
    {"enum_constant", ROLE_DECLARATION, "name"},
    {"annotation", ROLE_ATTRIBUTE},
    {"marker_annotation", ROLE_ATTRIBUTE},
    {"modifiers", ROLE_MODIFIERS},
    {"field_declaration", ROLE_MODIFIERS},
    {"constant_declaration", ROLE_MODIFIERS},
    {0},
};

#define TEST_ANNOTATION "@[\\w.]*Test\\b"

static void read_import(const Syntax *syntax, TSNode declaration, GPtrArray *imports)
{
    g_autoptr(Nodes) parts = node_children(declaration);
    char *path = node_text(nodes_at(parts, 0), syntax->text);
    if (node_is(nodes_at(parts, 1), "asterisk"))
        imports_add(imports, declaration, path, g_strdup(IMPORT_ALL), NULL);
    else
        imports_add_path(imports, declaration, path, ".", NULL);
}

static void read_node(G_GNUC_UNUSED Outliner *outliner, Trail trail, Item *item)
{
    if (item == NULL)
        return;
    bool in_interface =
        item->parent != NULL && text_equal(item->parent->node_type, "interface_declaration");
    item->is_public = in_interface ? !pattern_finds("\\bprivate ", item->modifiers)
                                   : node_is(trail_up(trail, 0), "enum_constant") ||
                                         pattern_finds("\\b(public|protected) ", item->modifiers);
    item->is_test = item->is_function && item_has_attribute(item, "^" TEST_ANNOTATION);
}

const Language language_java = {
    .name = "Java",
    .extensions = STRINGS("java"),
    .test_files = "[a-z0-9]Tests?\\.\\w+$",
    .grammar = tree_sitter_java,
    .shapes = shapes,
    .read_import = read_import,
    .read_node = read_node,
    .import_start = LINE_START "import ",
    .test_start = LINE_START TEST_ANNOTATION,
};
