/* Fixed results for fixed inputs. */
#pragma once

#include "checks/syntax/flow/tokens.h"

typedef struct {
    GPtrArray *inputs, *outputs; /* see `literals_add` */
    /* Answers with the same subject are alternatives: it is the names that the inputs are compared
     * with, between spaces, or the line on which their table starts. */
    char *subject;
    unsigned line, last_line;
    bool is_entry; /* of a table */
} Answer;

/* Appends the token's value, if it is a literal, in one spelling for all languages: `1.50` as
 * "1.5", `None` as "null". A string that lists numbers gives each of them. */
void literals_add(GPtrArray *literals, const Token *token);
/* Those from `first` to before `end`. The caller unrefs the array. */
GPtrArray *literals_of(const Tokens *tokens, size_t first, size_t end);
