/* Code as its words, signs and literals, without comments or layout. What is asked of tokens needs
 * no grammar, and holds inside macros too. */
#pragma once

#include "checks/syntax/shapes.h"

typedef enum {
    TOKEN_SIGN,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,   /* its text has no quotes */
    TOKEN_TEMPLATE, /* a string into which something is pasted */
} TokenKind;

typedef struct {
    TokenKind kind;
    char *text;
    unsigned line;
    size_t start;
} Token;

/* A GArray that owns its Token. */
typedef GArray Tokens;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tokens, g_array_unref)

/* Enough for a statement. With it, reading every node of a tree stays linear. */
enum { TOKENS_LIMIT = 256 };

/* The node's first tokens, up to TOKENS_LIMIT. */
Tokens *tokens_of(const Syntax *syntax, TSNode node);
/* Appends the node's tokens until there are `limit`. */
void tokens_append(Tokens *tokens, const Syntax *syntax, TSNode node, size_t limit);

/* A sign with no text outside the list, so that a neighbour can always be asked for. */
const Token *tokens_at(const Tokens *tokens, size_t index);
/* Whether the token is a word or sign among `texts`. */
bool token_is(const Token *token, Strings texts);
bool token_is_name(const Token *token);
/* `true`, `None`, `nil` and the like. */
bool token_is_truth(const Token *token);
bool token_is_null(const Token *token);

/* The tokens from `first` to before `end` in one spelling: strings in double quotes, and a space
 * only between words. The caller frees it. */
char *tokens_code(const Tokens *tokens, size_t first, size_t end);
char *syntax_code(const Syntax *syntax, TSNode node);
/* Adds the words to a string map, with those inside templates. */
void tokens_collect_words(const Tokens *tokens, GTree *words);

typedef enum {
    VALUE_VARIES,
    VALUE_NAMED,   /* it has named constants, such as `Status.OK` */
    VALUE_LITERAL, /* literals, or containers and wrappers of them; or nothing at all */
} Constancy;

Constancy tokens_constancy(const Tokens *tokens, size_t first, size_t end);
