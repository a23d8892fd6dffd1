#include "checks/syntax/outliner.h"

const TSLanguage *tree_sitter_ruby(void);

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"constant", ROLE_NAME},
    {"call", ROLE_CALL, "method", "arguments", .receiver = "receiver"},
    {"assignment", ROLE_ASSIGNMENT, "left", "right"},
    {"string", ROLE_STRING},
    {"string_content", ROLE_STRING_TEXT},
    {"argument_list", ROLE_LIST},
    {"method", ROLE_METHOD, "name", "body"},
    {"singleton_method", ROLE_METHOD, "name", "body"},
    {"do_block", ROLE_METHOD, "name", "body"},
    {"block", ROLE_METHOD, "name", "body"},
    {"method_parameters", ROLE_PARAMETERS},
    {"block_parameters", ROLE_PARAMETERS},
    {"body_statement", ROLE_BLOCK},
    {"return", ROLE_RETURN},
    {"class", ROLE_TYPE, "name"},
    {"module", ROLE_TYPE, "name"},
    {"singleton_class", ROLE_TYPE, "name"},
    {0},
};

#define HIDERS STRINGS("private", "private_class_method", "private_constant")

/* `private :a, :b` hides what the class has declared above. */
static void hide_members(Outliner *outliner, const Nodes *symbols)
{
    const GPtrArray *items = outliner->outline->items;
    FOR_EACH_TS_NODE(symbol, symbols) {
        g_autofree char *name = node_text(symbol, outliner->syntax->text);
        for (size_t i = items->len;
             *name == ':' && i-- > 0 && items->pdata[i] != outliner->enclosing;) {
            Item *item = items->pdata[i];
            item->is_public &=
                item->parent != outliner->enclosing || !text_equal(item->name, name + 1);
        }
        if (!parser_check_time(outliner->deadline, NULL))
            return;
    }
}

static void read_call(Outliner *outliner, Trail trail)
{
    const Syntax *syntax = outliner->syntax;
    TSNode call = trail_up(trail, 0);
    TSNode method = syntax_first(syntax, call);
    TSNode block = node_field(call, "block");
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, call);
    if (syntax_spells(syntax, method, STRINGS("it", "test", "specify")) && node_exists(block))
        outliner_add_test_call(outliner, trail, nodes_at(arguments, 0), block);
    else if (syntax_spells(syntax, method,
                           STRINGS("require", "require_relative", "load", "autoload")) &&
             node_is(nodes_at(arguments, arguments->len - 1), "string"))
        imports_add(outliner->outline->imports, call,
                    node_unquoted(nodes_at(arguments, arguments->len - 1), syntax->text), NULL,
                    NULL);
    else if (syntax_spells(syntax, method, HIDERS))
        hide_members(outliner, arguments);
}

static void read_node(Outliner *outliner, Trail trail, Item *item)
{
    const Syntax *syntax = outliner->syntax;
    TSNode node = trail_up(trail, 0);
    Item *class = outliner->enclosing;
    if (item != NULL) {
        bool is_method = node_is(node, "method");
        bool is_hidden =
            (is_method && class != NULL && g_str_has_suffix(class->modifiers, "private ")) ||
            (node_is(trail_up(trail, 2), "call") &&
             syntax_spells(syntax, syntax_first(syntax, trail_up(trail, 2)), HIDERS));
        item->is_public =
            !is_hidden && !(node_is(node, "assignment") && !g_ascii_isupper(*item->name));
        item->is_test = is_method && g_str_has_prefix(item->name, "test_");
    } else if (node_is(node, "call") && !node_exists(node_field(node, "receiver"))) {
        read_call(outliner, trail);
    } else if (class != NULL && node_is(trail_up(trail, 1), "body_statement") &&
               syntax_spells(syntax, node, STRINGS("private", "protected", "public"))) {
        /* The word holds for the methods below it, so the class keeps the last one. */
        g_autofree char *word = node_text(node, syntax->text);
        text_setf(&class->modifiers, "%s ", word);
    }
}

const Language language_ruby = {
    .name = "Ruby",
    .extensions = STRINGS("rb"),
    .test_files = "^test[_-]|_(tests?|unittest|spec)\\.rb$",
    .interpreter = "^#!.*\\bruby",
    .grammar = tree_sitter_ruby,
    .shapes = shapes,
    .read_node = read_node,
    .import_start = LINE_START "(require|(auto)?load\\b)",
    .test_start = LINE_START "(def test_|(it|test|specify)[ (]['\"])",
};
