#include "checks/risky/config/hcl_tokens.h"

static bool looking_at(const Lexer *lexer, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(lexer->end - lexer->at) >= length && memcmp(lexer->at, text, length) == 0;
}

static void advance(Lexer *lexer, size_t count)
{
    for (; count > 0 && lexer->at < lexer->end; count--)
        lexer->line += *lexer->at++ == '\n';
}

static void advance_to(Lexer *lexer, const char *text)
{
    while (lexer->at < lexer->end && !looking_at(lexer, text))
        advance(lexer, 1);
}

static void skip_blanks(Lexer *lexer)
{
    while (lexer->at < lexer->end) {
        if (looking_at(lexer, "#") || looking_at(lexer, "//")) {
            advance_to(lexer, "\n");
        } else if (looking_at(lexer, "/*")) {
            advance(lexer, strlen("/*"));
            advance_to(lexer, "*/");
            advance(lexer, strlen("*/"));
        } else if (g_ascii_isspace(*lexer->at) && *lexer->at != '\n') {
            advance(lexer, 1);
        } else {
            return;
        }
    }
}

static void skip_word(Lexer *lexer)
{
    while (lexer->at < lexer->end && (g_ascii_isalnum(*lexer->at) || *lexer->at == '_' ||
                                      *lexer->at == '.' || *lexer->at == '-'))
        advance(lexer, 1);
}

/* A quote inside `${...}` does not end the string; the end of the line does. */
static Token read_string(Lexer *lexer)
{
    advance(lexer, 1);
    Token token = {TOKEN_STRING, lexer->at, 0, lexer->line};
    g_autoptr(GString) open = g_string_new(NULL); /* the quotes and braces within it */
    while (lexer->at < lexer->end && *lexer->at != '\n' && (*lexer->at != '"' || open->len > 0)) {
        bool in_text = open->len == 0 || open->str[open->len - 1] == '"';
        bool is_pair = *lexer->at == '\\' || looking_at(lexer, "$$") || looking_at(lexer, "%%");
        bool interpolates = in_text && (looking_at(lexer, "${") || looking_at(lexer, "%{"));
        if (*lexer->at == (in_text ? '"' : '}'))
            g_string_truncate(open, open->len - 1);
        else if (interpolates || (!in_text && (*lexer->at == '"' || *lexer->at == '{')))
            g_string_append_c(open, *lexer->at);
        advance(lexer, is_pair || interpolates ? 2 : 1);
    }
    token.length = lexer->at - token.start;
    advance(lexer, looking_at(lexer, "\"") ? 1 : 0);
    return token;
}

static Token read_heredoc(Lexer *lexer)
{
    advance(lexer, strlen(looking_at(lexer, "<<-") ? "<<-" : "<<"));
    const char *name = lexer->at;
    skip_word(lexer);
    size_t name_length = lexer->at - name;
    Token token = {TOKEN_HEREDOC, lexer->at, 0, lexer->line};
    while (lexer->at < lexer->end) {
        advance_to(lexer, "\n");
        token.length = lexer->at - token.start;
        while (lexer->at < lexer->end && g_ascii_isspace(*lexer->at))
            advance(lexer, 1);
        const char *word = lexer->at;
        skip_word(lexer);
        if ((size_t)(lexer->at - word) == name_length && memcmp(word, name, name_length) == 0)
            break;
    }
    return token;
}

Token lexer_next(Lexer *lexer)
{
    skip_blanks(lexer);
    Token token = {TOKEN_END, lexer->at, 0, lexer->line};
    if (lexer->at == lexer->end)
        return token;
    if (looking_at(lexer, "\""))
        return read_string(lexer);
    if (looking_at(lexer, "<<"))
        return read_heredoc(lexer);
    skip_word(lexer);
    token.kind = TOKEN_WORD;
    if (lexer->at == token.start) {
        token.kind = *lexer->at == '\n' ? TOKEN_NEWLINE : TOKEN_SIGN;
        advance(lexer, 1);
    }
    token.length = lexer->at - token.start;
    return token;
}
