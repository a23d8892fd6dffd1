/* The variables of a Makefile, and text with their values filled in. */
#pragma once

#include "checks/project/make/statements.h"

typedef struct {
    GTree *by_name;      /* to the MakeStatement that set it */
    GPtrArray *commands; /* gets the text of each `$(shell)` that is used; borrowed */
    GPtrArray *used;     /* gets each statement that becomes used */
    gint64 budget;       /* of bytes and steps; nothing is expanded once it is spent */
} MakeVariables;

/* Marks a statement, which may be NULL, and the conditions around it. */
void make_use(MakeVariables *variables, MakeStatement *statement);

/* The caller frees what these return. A variable stands for all values that it is ever given, and a
 * function for its arguments. */

/* For a recipe, `rule` gives the automatic variables; it may be NULL. */
char *make_expand(MakeVariables *variables, const char *text, const MakeStatement *rule);
/* The same as words, without marking the variables as used. */
GStrv make_peek_words(MakeVariables *variables, const char *text);
GStrv make_split_words(const char *text);
