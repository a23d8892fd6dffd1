/* A parsed file, seen through its language's shapes, with what each name was bound to. */
#pragma once

#include "checks/risky/code/language.h"

struct Program {
    const Language *language;
    const Blob *text;
    TSTree *tree;
    const Shape **shapes;        /* by grammar symbol */
    GArray *scopes;              /* in the order of their first bytes */
    GPtrArray *wildcard_imports; /* the modules whose every name was imported */
};

Program *program_parse(const Scan *scan, const Language *language, GError **error);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

const Shape *program_shape(const Program *program, TSNode node);
Role program_role(const Program *program, TSNode node);
/* The two parts that the node's shape locates. */
TSNode program_first(const Program *program, TSNode node);
TSNode program_second(const Program *program, TSNode node);
/* The expression inside any parentheses, casts and the like. */
TSNode program_unwrap(const Program *program, TSNode node);
/* A call's arguments, keyword arguments included. */
Nodes *program_arguments(const Program *program, TSNode call);
/* What a method is called on, and the last word of what is called. */
TSNode program_receiver(const Program *program, TSNode call);
TSNode program_method(const Program *program, TSNode call);
/* Whether the node's text is one of `words`. */
bool program_spells(const Program *program, TSNode node, Strings words);
