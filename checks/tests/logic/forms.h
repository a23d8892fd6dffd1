/* The words of a function, and what they come to once names and layout are set aside. */
#pragma once

#include "checks/tests/logic/source.h"

typedef struct {
    const char *bytes;
    size_t size;
    const Statement *statement; /* NULL in the function's head */
    bool may_be_local, may_have_holes;
} Word;

/* Adds the variables that `node` declares, if any, to a string map. */
void forms_collect_locals(const Syntax *syntax, TSNode node, GTree *locals);

/* Sets the function's `form` and `logic_form` from a GArray of Word. */
void forms_derive(Function *function, const GArray *words, GTree *locals);
