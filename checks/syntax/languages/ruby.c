#include "checks/syntax/outliner.h"

const TSLanguage *tree_sitter_ruby(void);

enum { HEREDOC_LINE_LIMIT = 1000, HEREDOC_DEPTH = 3 };

/* The text starts where the line of `<<~SQL` ends. */
static TSNode find_heredoc_body(const Syntax *syntax, TSNode beginning)
{
    const Blob *text = syntax->text;
    size_t start = ts_node_end_byte(beginning);
    const char *end =
        memchr(text->bytes + start, '\n', MIN(text->size - start, HEREDOC_LINE_LIMIT));
    if (end == NULL)
        return NO_NODE;
    uint32_t byte = end - text->bytes;
    TSNode node = ts_node_descendant_for_byte_range(syntax_root(syntax), byte, byte + 1);
    for (unsigned i = 0; i < HEREDOC_DEPTH && node_exists(node); i++) {
        if (node_is(node, "heredoc_body"))
            return node;
        node = ts_node_parent(node);
    }
    return NO_NODE;
}

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"constant", ROLE_NAME},
    {"instance_variable", ROLE_NAME},
    {"global_variable", ROLE_NAME},
    {"scope_resolution", ROLE_MEMBER, "scope", "name"},
    {"element_reference", ROLE_INDEX, "object"},
    {"call", ROLE_CALL, "method", "arguments", .receiver = "receiver", .is_member_too = true},
    {"subshell", ROLE_CALL, .construct = "`"},
    {"assignment", ROLE_ASSIGNMENT, "left", "right", .writes_outwards = true},
    {"operator_assignment", ROLE_ASSIGNMENT, "left", "right", .writes_outwards = true},
    {"for", ROLE_LOOP, "pattern", "value"},
    {"pair", ROLE_PAIR, "key", "value"},
    {"string", ROLE_STRING},
    {"chained_string", ROLE_STRING},
    {"bare_string", ROLE_STRING},
    {"delimited_symbol", ROLE_STRING},
    {"heredoc_body", ROLE_STRING},
    {"string_content", ROLE_STRING_TEXT},
    {"heredoc_content", ROLE_STRING_TEXT},
    {"escape_sequence", ROLE_STRING_TEXT},
    {"heredoc_end", ROLE_QUOTE},
    {"integer", ROLE_LITERAL},
    {"float", ROLE_LITERAL},
    {"true", ROLE_LITERAL},
    {"false", ROLE_LITERAL},
    {"nil", ROLE_LITERAL},
    {"simple_symbol", ROLE_LITERAL},
    {"binary", ROLE_OPERATION, "left", "right"},
    {"conditional", ROLE_CHOICE, "consequence", "alternative"},
    {"heredoc_beginning", ROLE_WRAPPER, .find_first = find_heredoc_body},
    {"interpolation", ROLE_WRAPPER},
    {"parenthesized_statements", ROLE_WRAPPER},
    {"hash_splat_argument", ROLE_WRAPPER},
    {"in", ROLE_WRAPPER},
    {"argument_list", ROLE_LIST},
    {"array", ROLE_LIST},
    {"string_array", ROLE_LIST},
    {"hash", ROLE_LIST},
    {"left_assignment_list", ROLE_LIST},
    {"method", ROLE_METHOD, "name", "body"},
    {"singleton_method", ROLE_METHOD, "name", "body"},
    {"do_block", ROLE_METHOD, "name", "body"},
    {"block", ROLE_METHOD, "name", "body"},
    {"method_parameters", ROLE_PARAMETERS},
    {"block_parameters", ROLE_PARAMETERS},
    {"body_statement", ROLE_BLOCK},
    {"block_body", ROLE_BLOCK},
    {"then", ROLE_BLOCK},
    {"else", ROLE_BLOCK},
    {"do", ROLE_BLOCK},
    {"if_modifier", ROLE_BLOCK},
    {"unless_modifier", ROLE_BLOCK},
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
        bool is_variable =
            syntax_role(syntax, node) == ROLE_ASSIGNMENT && !g_ascii_isupper(*item->name);
        item->is_public = !is_hidden && !is_variable;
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
