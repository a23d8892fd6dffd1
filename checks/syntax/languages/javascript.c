/* JavaScript, TypeScript and TSX, whose grammars agree on the nodes that matter here. */
#include "checks/syntax/outliner.h"
#include "gate/base/regex.h"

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
    {"generator_function_declaration", ROLE_FUNCTION, "name", "body"},
    {"generator_function", ROLE_METHOD, "name", "body"},
    {"class_declaration", ROLE_TYPE, "name"},
    {"abstract_class_declaration", ROLE_TYPE, "name"},
    {"class", ROLE_TYPE, "name"},
    {"interface_declaration", ROLE_TYPE, "name"},
    {"enum_declaration", ROLE_TYPE, "name"},
    {"internal_module", ROLE_TYPE, "name"},
    {"type_alias_declaration", ROLE_DECLARATION, "name"},
    {"function_signature", ROLE_DECLARATION, "name"},
    {"method_signature", ROLE_DECLARATION, "name"},
    {"abstract_method_signature", ROLE_DECLARATION, "name"},
    {"property_signature", ROLE_DECLARATION, "name"},
    {"field_definition", ROLE_FIELD, "property", "value"},
    {"public_field_definition", ROLE_FIELD, "name", "value"},
    {"type_annotation", ROLE_WRAPPER},
    {"decorator", ROLE_ATTRIBUTE},
    {"accessibility_modifier", ROLE_MODIFIERS},
    {"export_statement", ROLE_MODIFIERS},
    {"ambient_declaration", ROLE_MODIFIERS},
    {"lexical_declaration", ROLE_MODIFIERS},
    {"variable_declaration", ROLE_MODIFIERS},
    {0},
};

#define TEST_FUNCTION "[xf]?(it|test)(\\.(?!describe|step|use|extend|before|after)\\w+)*"

enum { IMPORTS_SEARCHED = 64 };

static void read_import(const Syntax *syntax, TSNode statement, GPtrArray *imports)
{
    TSNode clause = node_first_child(statement);
    bool requires = node_is(clause, "import_require_clause");
    g_autofree char *module =
        node_unquoted(node_field(requires ? clause : statement, "source"), syntax->text);
    size_t known = imports->len;
    g_autoptr(Nodes) items = node_children(clause);
    FOR_EACH_TS_NODE(item, items) {
        if (node_is(item, "identifier"))
            imports_add(imports, item, g_strdup(module), g_strdup(requires ? NULL : "default"),
                        node_text(item, syntax->text));
        else if (node_is(item, "namespace_import"))
            imports_add(imports, item, g_strdup(module), NULL,
                        node_text(node_first_child(item), syntax->text));
        g_autoptr(Nodes) specifiers =
            node_children(node_is(item, "named_imports") ? item : NO_NODE);
        FOR_EACH_TS_NODE(specifier, specifiers) {
            TSNode name = node_field(specifier, "name");
            TSNode alias = node_field(specifier, "alias");
            imports_add(imports, specifier, g_strdup(module), node_unquoted(name, syntax->text),
                        node_text(node_exists(alias) ? alias : name, syntax->text));
        }
    }
    if (imports->len == known)
        imports_add(imports, statement, g_steal_pointer(&module), NULL, NULL);
}

/* `node:test` is itself the function that declares a test, under whatever name it is given. */
static bool is_node_test(const Outliner *outliner, const char *callee)
{
    g_autofree char *name =
        regex_capture(REGEX("^([\\w$]++)(?:\\.(?:skip|todo|only|test|it))?\\z"), callee);
    const GPtrArray *imports = name != NULL ? outliner->outline->imports : NULL;
    for (size_t i = 0; i < MIN(list_length(imports), IMPORTS_SEARCHED); i++) {
        const Import *import = imports->pdata[i];
        if (text_equal(import->module, "node:test") && text_equal(import->local, name))
            return strings_contain(STRINGS("default", "test", "it"), import->name ?: "default");
    }
    return false;
}

static void read_call(Outliner *outliner, Trail trail)
{
    const Syntax *syntax = outliner->syntax;
    TSNode call = trail_up(trail, 0);
    TSNode callee = syntax_first(syntax, call);
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, call);
    /* Of a title such as `"adds " + n`, only the start is known. */
    TSNode title = nodes_at(arguments, 0);
    while (syntax_role(syntax, title) == ROLE_OPERATION)
        title = syntax_first(syntax, title);
    if (syntax_role(syntax, title) != ROLE_STRING)
        return;
    /* `it.each(rows)` gives the function that declares the test. */
    g_autofree char *name = node_text(
        node_is(callee, "call_expression") ? syntax_first(syntax, callee) : callee, syntax->text);
    TSNode parent = trail_up(trail, 1);
    if (node_is(callee, "call_expression") && text_equal(name, "require")) {
        g_autofree char *whole = node_text(callee, syntax->text);
        text_set(&name, strstr(whole, "node:test") != NULL ? "test" : "");
    }
    if (strings_contain(STRINGS("require", "import"), name)) {
        char *module = node_unquoted(title, syntax->text);
        bool is_named = text_equal(module, "node:test") && node_is(parent, "variable_declarator");
        imports_add(outliner->outline->imports, call, module, NULL,
                    is_named ? node_text(node_field(parent, "name"), syntax->text) : NULL);
    } else if (pattern_finds("^" TEST_FUNCTION "$", name) || is_node_test(outliner, name))
        outliner_add_test_call(outliner, trail, title,
                               syntax_child(syntax, syntax_second(syntax, call), ROLE_METHOD));
}

/* `exports.a = ...`, `module.exports = {a, b}` and `module.exports = a`. */
static void read_assignment(Outliner *outliner, TSNode target, TSNode value, Item *item)
{
    const Syntax *syntax = outliner->syntax;
    bool is_whole = syntax_spells(syntax, target, STRINGS("module.exports"));
    if (!is_whole &&
        !syntax_spells(syntax, node_field(target, "object"), STRINGS("exports", "module.exports")))
        return;
    g_autoptr(Nodes) entries =
        node_children(is_whole && node_is(value, "object") ? value : NO_NODE);
    FOR_EACH_TS_NODE(entry, entries)
        outliner_list_export(outliner,
                             ts_node_child_count(entry) > 0 ? syntax_first(syntax, entry) : entry);
    if (item != NULL)
        text_set(&item->qualified, item->name);
    TSNode name = node_is(value, "identifier") ? value : node_field(value, "name");
    if (entries->len == 0)
        outliner_list_export(outliner, is_whole && item == NULL && node_exists(name)
                                           ? name
                                           : node_field(target, "property"));
}

static void read_node(Outliner *outliner, Trail trail, Item *item)
{
    const Syntax *syntax = outliner->syntax;
    TSNode node = trail_up(trail, 0);
    if (item != NULL) {
        bool is_member =
            item->parent != NULL && !text_equal(item->parent->node_type, "internal_module");
        item->is_public = is_member
                              ? *item->name != '#' && strstr(item->modifiers, "private ") == NULL
                              : pattern_finds("\\bexport ", item->modifiers);
    }
    if (node_is(node, "call_expression")) {
        read_call(outliner, trail);
    } else if (node_is(node, "assignment_expression")) {
        read_assignment(outliner, syntax_first(syntax, node), syntax_second(syntax, node), item);
    } else if (node_is(node, "export_specifier") || node_is(node, "namespace_export")) {
        TSNode alias = node_field(node, "alias");
        outliner_list_export(outliner, node_exists(alias) ? alias : node_first_child(node));
    } else if (node_is(node, "export_statement")) {
        imports_add(outliner->outline->imports, node,
                    node_unquoted(node_field(node, "source"), syntax->text), NULL, NULL);
        /* The word after `export` is all the name that these have. */
        TSNode word = ts_node_child(node, 1);
        if (node_is(word, "*") || node_exists(node_field(node, "value")))
            outliner_list_export(outliner, word);
    }
}

#define COMMON                                                                                     \
    .test_files = "^(tests?|test[_-].*)\\.[cm]?[jt]s$|[._-](test|spec)\\.\\w+$", .shapes = shapes, \
    .read_import = read_import, .read_node = read_node,                                            \
    .import_start = LINE_START "import\\b|\\b(from ?|(require|import)\\()['\"]",                   \
    .test_start = LINE_START "(await )?\\K" TEST_FUNCTION "\\("

const Language language_javascript = {
    .name = "JavaScript",
    .extensions = STRINGS("js", "cjs", "mjs", "jsx"),
    .interpreter = "^#!.*\\bnode\\b",
    .grammar = tree_sitter_javascript,
    COMMON,
};

const Language language_typescript = {
    .name = "TypeScript",
    .extensions = STRINGS("ts", "cts", "mts"),
    .imports_alike = STRINGS("vue", "svelte", "dart"),
    .grammar = tree_sitter_typescript,
    COMMON,
};

const Language language_tsx = {
    .name = "TSX",
    .extensions = STRINGS("tsx"),
    .grammar = tree_sitter_tsx,
    COMMON,
};
