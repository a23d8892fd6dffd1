/* tree-sitter, under limits of time and memory. Past one, a function fails with
 * GATE_ERROR_LIMIT. Nothing here recurses, so a tree may be of any depth. */
#pragma once

#include "checks/syntax/language.h"

#define PARSE_SIZE_LIMIT (2 * MIB)
enum { PARSE_SECONDS_LIMIT = 5 };

/* In this thread's processor time, so that a busy machine changes nothing. */
typedef gint64 Deadline;
Deadline parser_deadline(void);
bool parser_check_time(Deadline deadline, GError **error);
/* For a caller that parses every changed file. */
bool parser_check_size(const Blob *text, GError **error);

/* A parsed text. */
struct Syntax {
    const Language *language;
    const Blob *text; /* borrowed */
    TSTree *tree;
    Deadline deadline;    /* for walks too */
    const Shape **shapes; /* by grammar symbol, filled as they are asked for */
    /* These are NULL until `variables_read`. */
    GArray *scopes;              /* in the order of their first bytes */
    GPtrArray *wildcard_imports; /* the modules whose every name was imported */
};

/* Syntax errors become error nodes; only a limit makes this fail. */
Syntax *syntax_parse(const Language *language, const Blob *text, Deadline deadline, GError **error);
void syntax_free(Syntax *syntax);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Syntax, syntax_free)

static inline TSNode syntax_root(const Syntax *syntax)
{
    return ts_tree_root_node(syntax->tree);
}

/* Visits the named nodes in order. `visit` says whether to enter the node. */
bool syntax_walk(const Syntax *syntax, bool (*visit)(Trail trail, void *data), void *data,
                 GError **error);
