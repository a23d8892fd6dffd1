#include "checks/syntax/outliner.h"
#include "gate/base/regex.h"

const TSLanguage *tree_sitter_c_sharp(void);

#define TEST_ATTRIBUTE                                                                             \
    "(\\w+\\.)*(\\w*(Fact|Theory)|Test(Case(Source)?)?|(Data)?TestMethod)(Attribute)?\\b"

/* `Random random = new()` names its type only in the declaration. */
static TSNode find_declared_type(G_GNUC_UNUSED const Syntax *syntax, TSNode creation)
{
    TSNode declarator = ts_node_parent(creation);
    return node_is(declarator, "variable_declarator")
               ? node_field(ts_node_parent(declarator), "type")
               : NO_NODE;
}

static TSNode find_array_items(const Syntax *syntax, TSNode creation)
{
    return syntax_child(syntax, creation, ROLE_LIST);
}

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"predefined_type", ROLE_NAME},
    {"implicit_parameter", ROLE_NAME},
    {"member_access_expression", ROLE_MEMBER, "expression", "name"},
    {"conditional_access_expression", ROLE_MEMBER, "condition"},
    {"qualified_name", ROLE_MEMBER, "qualifier", "name"},
    {"element_access_expression", ROLE_INDEX, "expression", "subscript"},
    {"invocation_expression", ROLE_CALL, "function", "arguments"},
    {"object_creation_expression", ROLE_CALL, "type", "arguments"},
    {"implicit_object_creation_expression", ROLE_CALL, .find_first = find_declared_type},
    {"variable_declarator", ROLE_ASSIGNMENT, "name"},
    {"assignment_expression", ROLE_ASSIGNMENT, "left", "right", .writes_outwards = true},
    {"foreach_statement", ROLE_LOOP, "left", "right"},
    {"argument", ROLE_PAIR, .may_lack_key = true},
    {"string_literal", ROLE_STRING},
    {"verbatim_string_literal", ROLE_STRING},
    {"raw_string_literal", ROLE_STRING},
    {"interpolated_string_expression", ROLE_STRING},
    {"interpolation", ROLE_STRING},
    {"string_literal_content", ROLE_STRING_TEXT},
    {"raw_string_content", ROLE_STRING_TEXT},
    {"string_content", ROLE_STRING_TEXT},
    {"escape_sequence", ROLE_STRING_TEXT},
    {"raw_string_start", ROLE_QUOTE},
    {"raw_string_end", ROLE_QUOTE},
    {"interpolation_start", ROLE_QUOTE},
    {"interpolation_quote", ROLE_QUOTE},
    {"interpolation_brace", ROLE_QUOTE},
    {"interpolation_format_clause", ROLE_QUOTE},
    {"interpolation_alignment_clause", ROLE_QUOTE},
    {"integer_literal", ROLE_LITERAL},
    {"real_literal", ROLE_LITERAL},
    {"character_literal", ROLE_LITERAL},
    {"boolean_literal", ROLE_LITERAL},
    {"null_literal", ROLE_LITERAL},
    {"binary_expression", ROLE_OPERATION, "left", "right"},
    {"conditional_expression", ROLE_CHOICE, "consequence", "alternative"},
    {"parenthesized_expression", ROLE_WRAPPER},
    {"await_expression", ROLE_WRAPPER},
    {"postfix_unary_expression", ROLE_WRAPPER},
    {"cast_expression", ROLE_WRAPPER, "value"},
    {"as_expression", ROLE_WRAPPER, "left"},
    {"generic_name", ROLE_WRAPPER},
    {"member_binding_expression", ROLE_WRAPPER},
    {"bracketed_argument_list", ROLE_WRAPPER},
    {"collection_element", ROLE_WRAPPER},
    {"expression_element", ROLE_WRAPPER},
    {"array_creation_expression", ROLE_WRAPPER, .find_first = find_array_items},
    {"implicit_array_creation_expression", ROLE_WRAPPER},
    {"argument_list", ROLE_LIST},
    {"initializer_expression", ROLE_LIST},
    {"collection_expression", ROLE_LIST},
    {"method_declaration", ROLE_METHOD, "name", "body"},
    {"constructor_declaration", ROLE_METHOD, "name", "body"},
    {"operator_declaration", ROLE_METHOD, "operator", "body"},
    {"local_function_statement", ROLE_FUNCTION, "name", "body"},
    {"accessor_declaration", ROLE_METHOD, "name", "body"},
    {"lambda_expression", ROLE_METHOD, "name", "body"},
    {"anonymous_method_expression", ROLE_METHOD, "name"},
    {"parameter_list", ROLE_PARAMETERS},
    {"block", ROLE_BLOCK},
    {"switch_section", ROLE_BLOCK},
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
