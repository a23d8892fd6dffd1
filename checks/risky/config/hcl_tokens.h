#pragma once

#include "gate/base/text.h"

typedef enum {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_WORD,    /* a name, number or path such as `var.port` */
    TOKEN_STRING,  /* without its quotes */
    TOKEN_HEREDOC, /* without its first and last lines */
    TOKEN_SIGN,    /* any other single byte */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *start;
    size_t length;
    unsigned line;
} Token;

typedef struct {
    const char *at, *end;
    unsigned line;
} Lexer;

/* Passes over spaces and comments. */
Token lexer_next(Lexer *lexer);

static inline bool token_is_sign(const Token *token, const char *signs)
{
    return token->kind == TOKEN_SIGN && *token->start != '\0' && strchr(signs, *token->start);
}
