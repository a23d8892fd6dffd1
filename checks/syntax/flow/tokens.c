#include "checks/syntax/flow/tokens.h"

#include "gate/base/regex.h"

enum { TOKEN_TEXT_LIMIT = 400 };

static void token_clear(void *token)
{
    g_free(((Token *)token)->text);
}

static bool is_string(TSNode node)
{
    const char *type = ts_node_type(node);
    return ts_node_is_named(node) &&
           (g_str_has_suffix(type, "string_literal") ||
            strings_contain(STRINGS("string", "template_string", "encapsed_string", "raw_string",
                                    "interpolated_string_expression", "char_literal",
                                    "character_literal", "rune_literal", "simple_symbol", "regex"),
                            type));
}

static bool has_holes(const Syntax *syntax, TSNode string)
{
    Blob source = node_source(string, syntax->text);
    if (memchr(source.bytes, '{', source.size) == NULL && !memchr(source.bytes, '$', source.size))
        return false;
    g_autoptr(Nodes) parts = node_children(string);
    FOR_EACH_TS_NODE(part, parts) {
        if (!pattern_finds("content|fragment|escape|^string_|^regex|^character",
                           ts_node_type(part)) ||
            syntax_spells(syntax, part, STRINGS("$")))
            return true;
    }
    return false;
}

static char *unquote(Blob source)
{
    const char *start = source.bytes;
    const char *end = start + source.size;
    while (start < end && strchr("\"'`:/", *start) == NULL)
        start++;
    char quote = start < end ? *start : '\0';
    size_t width = end - start >= 6 && start[1] == quote && start[2] == quote ? 3 : 1;
    start = MIN(start + width, end);
    const char *closing = quote != ':' ? memrchr(start, quote, end - start) : NULL;
    if (closing != NULL)
        end = MAX(start, closing + 1 - width);
    return g_strndup(start, MIN(end - start, TOKEN_TEXT_LIMIT));
}

static TokenKind kind_of_leaf(Blob source)
{
    guchar first = source.bytes[0];
    guchar second = source.size > 1 ? source.bytes[1] : ' ';
    if (g_ascii_isdigit(first) || ((first == '.' || first == '-') && g_ascii_isdigit(second)))
        return TOKEN_NUMBER;
    bool has_sigil = (first == '@' || first == '$' || first == '#') && g_ascii_isalpha(second);
    return g_ascii_isalpha(first) || first == '_' || first >= 0x80 || has_sigil ? TOKEN_WORD
                                                                                : TOKEN_SIGN;
}

/* Says whether the node has tokens below it. */
static bool read_node(Tokens *tokens, const Syntax *syntax, TSNode node)
{
    Blob source = node_source(node, syntax->text);
    Token token = {.line = node_first_line(node), .start = ts_node_start_byte(node)};
    if (source.size == 0 || (ts_node_is_extra(node) && !ts_node_is_error(node)))
        return false;
    if (is_string(node)) {
        token.kind = has_holes(syntax, node) ? TOKEN_TEMPLATE : TOKEN_STRING;
        token.text = unquote(source);
    } else if (ts_node_child_count(node) > 0) {
        return true;
    } else if (strchr(";$ \t\r\n", source.bytes[0]) != NULL && kind_of_leaf(source) == TOKEN_SIGN) {
        return false;
    } else {
        token.kind = kind_of_leaf(source);
        token.text = g_strndup(source.bytes, MIN(source.size, TOKEN_TEXT_LIMIT));
    }
    g_array_append_val(tokens, token);
    return false;
}

void tokens_append(Tokens *tokens, const Syntax *syntax, TSNode node, size_t limit)
{
    if (!node_exists(node))
        return;
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(node);
    /* A long chain such as `a + b + ...` is as deep as it is long, before its first token. */
    for (size_t depth = 0; tokens->len < limit && depth < limit;) {
        if (read_node(tokens, syntax, ts_tree_cursor_current_node(&cursor)) &&
            ts_tree_cursor_goto_first_child(&cursor)) {
            depth++;
            continue;
        }
        for (; !ts_tree_cursor_goto_next_sibling(&cursor); depth--) {
            if (!ts_tree_cursor_goto_parent(&cursor))
                return;
        }
    }
    Token rest = {TOKEN_WORD, g_strdup("…"), node_first_line(node), ts_node_end_byte(node)};
    g_array_append_val(tokens, rest);
}

Tokens *tokens_of(const Syntax *syntax, TSNode node)
{
    Tokens *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    g_array_set_clear_func(tokens, token_clear);
    tokens_append(tokens, syntax, node, TOKENS_LIMIT);
    return tokens;
}

const Token *tokens_at(const Tokens *tokens, size_t index)
{
    static const Token none = {TOKEN_SIGN, ""};
    return index < tokens->len ? &g_array_index(tokens, Token, index) : &none;
}

bool token_is(const Token *token, Strings texts)
{
    return token->kind <= TOKEN_WORD && strings_contain(texts, token->text);
}

bool token_is_truth(const Token *token)
{
    return token_is(token, STRINGS("true", "false", "True", "False", "TRUE", "FALSE"));
}

bool token_is_null(const Token *token)
{
    return token_is(token, STRINGS("None", "null", "nil", "NULL", "undefined", "nullptr"));
}

bool token_is_name(const Token *token)
{
    return token->kind == TOKEN_WORD && !token_is_truth(token) && !token_is_null(token);
}

char *tokens_code(const Tokens *tokens, size_t first, size_t end)
{
    GString *code = g_string_new(NULL);
    for (size_t i = first; i < MIN(end, tokens->len); i++) {
        const Token *token = tokens_at(tokens, i);
        const char *quote = token->kind >= TOKEN_STRING ? "\"" : "";
        if (i > first && token->kind != TOKEN_SIGN && tokens_at(tokens, i - 1)->kind != TOKEN_SIGN)
            g_string_append_c(code, ' ');
        g_string_append(g_string_append(g_string_append(code, quote), token->text), quote);
    }
    return g_string_free(code, FALSE);
}

char *syntax_code(const Syntax *syntax, TSNode node)
{
    g_autoptr(Tokens) tokens = tokens_of(syntax, node);
    return tokens_code(tokens, 0, tokens->len);
}

void tokens_collect_words(const Tokens *tokens, GTree *words)
{
    for (size_t i = 0; i < tokens->len; i++) {
        const Token *token = tokens_at(tokens, i);
        if (token->kind == TOKEN_TEMPLATE)
            regex_collect(REGEX("[${](\\w+)"), token->text, words);
        else if (token_is_name(token))
            string_map_add(words, token->text);
    }
}

/* What builds or wraps a value without computing it. */
static bool is_constructor(const Token *token)
{
    return pattern_finds(
        "^(new|Ok|Some|Just|(Big)?Decimal|Fraction|Promise|resolve|Task|FromResult|CompletedTask|"
        "Optional|Collections|Arrays?|List|Map|Set|Vec|String|Default|default|of|from|asList|"
        "valueOf|[eE]mpty\\w*|\\w*(list|List|map|Map|set|Set|array|Array)Of|vec|list|dict|set|"
        "tuple|array|map|make|to|into|to_(string|owned|vec)|freeze|str|string|u?int\\d*|"
        "float\\d*|bool|byte|rune|any|interface|struct|as|const|void)$",
        token->text);
}

static Constancy constancy_at(const Tokens *tokens, size_t index)
{
    const Token *token = tokens_at(tokens, index);
    const Token *previous = tokens_at(tokens, index - 1);
    const Token *next = tokens_at(tokens, index + 1);
    if (token->kind == TOKEN_TEMPLATE)
        return VALUE_VARIES;
    bool is_key = token_is(next, STRINGS(":", "=")) && token_is(previous, STRINGS("{", "(", ","));
    if (!token_is_name(token) || is_key || is_constructor(token))
        return VALUE_LITERAL;
    bool is_package =
        token_is(token, STRINGS("time", "math", "http")) && token_is(next, STRINGS("."));
    if (!is_package && !g_ascii_isupper(token->text[0]))
        return VALUE_VARIES;
    if (token_is(previous, STRINGS("new", "<", "]")) || token_is(next, STRINGS("{", "<", ">")))
        return VALUE_LITERAL;
    return token_is(next, STRINGS("(")) ? VALUE_VARIES : VALUE_NAMED;
}

Constancy tokens_constancy(const Tokens *tokens, size_t first, size_t end)
{
    /* Alone, `list` or `from` is a variable. */
    if (end == first + 1 && token_is_name(tokens_at(tokens, first)) &&
        g_ascii_islower(tokens_at(tokens, first)->text[0]))
        return token_is(tokens_at(tokens, first), STRINGS("default")) ? VALUE_NAMED : VALUE_VARIES;
    Constancy least = VALUE_LITERAL;
    for (size_t i = first; i < end && least != VALUE_VARIES; i++) {
        Constancy own = constancy_at(tokens, i);
        least = MIN(least, own);
    }
    return least;
}
