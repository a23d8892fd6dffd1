#include "checks/change/parsing/formats.h"

#include "checks/change/parsing/grammar_gaps.h"
#include "checks/risky/config/hcl_tokens.h"
#include "checks/syntax/parser.h"
#include "gate/base/regex.h"

extern const Language language_bash, language_javascript, language_python;

static TSNode first_error(TSNode node)
{
    for (uint32_t i = 0; !ts_node_is_error(node) && i < MIN(ts_node_child_count(node), 4 * KIB);) {
        TSNode child = ts_node_child(node, i++);
        if (ts_node_has_error(child)) {
            node = child;
            i = 0;
        }
    }
    return node;
}

/* Python's grammar takes an empty block, and statements at any depth. */
static bool find_misindented(Trail trail, void *data)
{
    unsigned *line = data;
    TSNode block = trail_up(trail, 0);
    if (*line != 0 || !(node_is(block, "block") || node_is(block, "module")))
        return *line == 0 && !node_is(block, "expression_statement");
    g_autoptr(Nodes) statements = node_children(block);
    TSNode first = NO_NODE;
    TSNode last = NO_NODE;
    FOR_EACH_TS_NODE(statement, statements) {
        if (ts_node_is_extra(statement))
            continue;
        if (!node_exists(first))
            first = statement;
        else if (*line == 0 && ts_node_start_point(statement).row > ts_node_end_point(last).row &&
                 ts_node_start_point(statement).column != ts_node_start_point(first).column)
            *line = node_first_line(statement);
        last = statement;
    }
    if (!node_exists(first) && node_is(block, "block"))
        *line = node_first_line(block);
    return true;
}

bool format_syntax(const Syntax *syntax, GError **error)
{
    unsigned line = 0;
    if (ts_node_has_error(syntax_root(syntax)))
        line = node_first_line(first_error(syntax_root(syntax)));
    else if (syntax->language == &language_python &&
             !syntax_walk(syntax, find_misindented, &line, error))
        return false;
    return line == 0 ||
           fail(error, GATE_ERROR_INPUT, "%s:%u: it has a syntax error", syntax->text->path, line);
}

static bool parses(const Language *language, const Blob *text, GError **error)
{
    g_autoptr(Syntax) syntax = parser_check_size(text, error)
                                   ? syntax_parse(language, text, parser_deadline(), error)
                                   : NULL;
    return syntax != NULL && format_syntax(syntax, error);
}

/* zsh and Flow share their files' names with a language whose grammar cannot read them. */
static bool is_other_dialect(const Language *language, const Blob *text)
{
    if (language == &language_bash)
        return regex_finds(REGEX("\\A#!.*\\bzsh\\b"), text->bytes);
    if (language != &language_javascript)
        return false;
    g_autofree char *comments = regex_capture(
        REGEX("\\A((?:#!.*+)?(?:\\s++|//.*+|/\\*(?:[^*]++|\\*(?!/))*+\\*/)*+)"), text->bytes);
    return regex_finds(REGEX("[\\s/*]@flow(?![^\\s*])"), comments);
}

bool format_grammar(const Blob *text, GError **error)
{
    const Language *language = language_of_file(text);
    g_autoptr(GError) why = NULL;
    if (language == NULL || is_other_dialect(language, text) || parses(language, text, &why))
        return true;
    if (!error_is(why, GATE_ERROR_INPUT))
        return fail_with(error, &why);
    if (language == &language_bash)
        return grammar_gaps_shell_is_balanced(text) || fail_with(error, &why);
    g_autofree char *filled = grammar_gaps_fill(text);
    if (strlen(filled) == text->size && text_equal(filled, text->bytes))
        return fail_with(error, &why);
    return parses(language, &(Blob){text->path, filled, strlen(filled)}, error);
}

bool format_merged(const Blob *text, GError **error)
{
    const char *start = memmem(text->bytes, text->size, "<<<<<<< ", strlen("<<<<<<< "));
    unsigned opened = 0;
    for (Line line = {0}; start != NULL && text_next_line(text, &line);) {
        if (g_str_has_prefix(line.start, "<<<<<<< "))
            opened = line.number;
        else if (opened != 0 && g_str_has_prefix(line.start, ">>>>>>> "))
            return fail(error, GATE_ERROR_INPUT, "%s:%u: it has the markers of a merge conflict",
                        text->path, opened);
    }
    return true;
}

typedef struct {
    char closer;
    unsigned line;
} OpenBracket;

static bool pair_bracket(GArray *open, char sign, unsigned line, const Blob *text, GError **error)
{
    const char *opener = strchr("([{", sign);
    if (opener != NULL) {
        g_array_append_vals(open,
                            &(OpenBracket){sign == '('   ? ')'
                                           : sign == '[' ? ']'
                                                         : '}',
                                           line},
                            1);
        return true;
    }
    if (open->len == 0 || g_array_index(open, OpenBracket, open->len - 1).closer != sign)
        return fail(error, GATE_ERROR_INPUT, "%s:%u: `%c` closes nothing", text->path, line, sign);
    g_array_set_size(open, open->len - 1);
    return true;
}

static bool all_closed(const GArray *open, const Blob *text, GError **error)
{
    return open->len == 0 || fail(error, GATE_ERROR_INPUT, "%s:%u: a bracket is never closed",
                                  text->path, g_array_index(open, OpenBracket, open->len - 1).line);
}

bool format_brackets(const Blob *text, GError **error)
{
    /* Each branch of a condition may open the same block, so only the first is read. */
    const GRegex *bracket = REGEX(
        "(*LF)(?m)(?:`[^`]*+`|"
        "url\\([^()\\n]*+\\)|//.*+|/\\*(?:[^*]++|\\*(?!/))*+|R\"(\\w*+)\\((?s:.*?)\\)\\1\"|"
        "(\"\"\"|'{3})(?s:.*?)\\2|@\"(?:[^\"]++|\"\")*+\"|\"(?:[^\"\\\\\\n]++|\\\\(?s:.))*+\"|"
        "(?<!\\d)'(?:[^'\\\\\\n]++|\\\\.)*+'|"
        "^[ \\t]*+#[ \\t]*+(?:el(?:se|if)|if 0)\\b(?<rest>(?:.*+\\n(?![ \\t]*+#[ \\t]*+(?:end)?if)|"
        ".*+\\n[ \\t]*+#[ \\t]*+if(?&rest))*+.*+\\n?.*+)|"
        "^[ \\t]*+#[ "
        "\\t]*+(?:define|error|warning|pragma|region)\\b(?:[^\\\\\\n]++|\\\\\\r?(?s:.))*+"
        ")(*SKIP)(*FAIL)|[][(){}]");
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(OpenBracket));
    g_autoptr(GMatchInfo) match = NULL;
    unsigned line = 1;
    int counted = 0;
    for (regex_match_in(bracket, text->bytes, text->size, &match); g_match_info_matches(match);
         regex_next(match)) {
        int at = 0;
        g_match_info_fetch_pos(match, 0, &at, NULL);
        for (; counted < at; counted++)
            line += text->bytes[counted] == '\n';
        if (!pair_bracket(open, text->bytes[at], line, text, error))
            return false;
    }
    return all_closed(open, text, error);
}

bool format_grammar_or_brackets(const Blob *text, GError **error)
{
    return format_brackets(text, NULL) || format_grammar(text, error);
}

static bool cannot_follow(const Token *last, const Token *token, bool at_top, bool starts)
{
    bool ends = token->kind == TOKEN_NEWLINE || token->kind == TOKEN_END;
    if (token->kind == TOKEN_STRING && token->start[token->length] != '"')
        return memmem(token->start, token->length, "${", 2) == NULL;
    if (at_top && starts)
        return !ends && token->kind != TOKEN_WORD;
    return at_top && ends && token_is_sign(last, "=");
}

/* Brackets pair, strings end, and a line at the top assigns a value or opens a block. */
bool format_terraform(const Blob *text, GError **error)
{
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(OpenBracket));
    Lexer lexer = {text->bytes, text->bytes + text->size, 1};
    bool is_statement = true;
    for (Token last = {TOKEN_NEWLINE}; last.kind != TOKEN_END;) {
        Token token = lexer_next(&lexer);
        bool starts = last.kind == TOKEN_NEWLINE;
        bool ends = token.kind == TOKEN_NEWLINE || token.kind == TOKEN_END;
        if (cannot_follow(&last, &token, open->len == 0, starts) || (ends && !is_statement) ||
            (token_is_sign(&last, "=") && token_is_sign(&token, "}")))
            return fail(error, GATE_ERROR_INPUT, "%s:%u: it has a syntax error", text->path,
                        token.line);
        /* The lexer does not follow an interpolation over lines. */
        if (token.kind == TOKEN_STRING && token.start[token.length] != '"')
            return true;
        if (open->len == 0 && !ends)
            is_statement = (is_statement && !starts) || token_is_sign(&token, "={");
        if (token_is_sign(&token, "()[]{}") &&
            !pair_bracket(open, *token.start, token.line, text, error))
            return false;
        last = token;
    }
    return all_closed(open, text, error);
}
