/* The statements of one Makefile, as they are written. */
#pragma once

#include "gate/base/text.h"

typedef enum {
    MAKE_VARIABLE,
    MAKE_RULE,
    MAKE_RECIPE, /* one line of one */
    MAKE_INCLUDE,
    MAKE_CONDITION, /* `ifeq`, `else` and the like */
    MAKE_OTHER,
} MakeKind;

typedef struct MakeStatement {
    MakeKind kind;
    const char *path; /* borrowed */
    unsigned line;
    char *text;        /* all of it on one line, without its comment */
    char *names;       /* of the variable, or the rule's targets; else "" */
    const char *value; /* the rest of `text`: a value, prerequisites, a command or files */
    unsigned depth;    /* how many conditions stand around it */
    struct MakeStatement *condition; /* the innermost of those, or the branch before an `else` */
    GPtrArray *recipe;               /* a rule's MakeStatement, borrowed */
    bool is_used, is_expanding;      /* for whoever follows them */
} MakeStatement;

/* The MakeStatement of a decoded file, in order. The caller frees each. They borrow `path`. */
GPtrArray *make_statements_parse(const Blob *text, const char *path);
void make_statement_free(MakeStatement *statement);

/* What follows the reference, such as `$(A)` or `$@`, that starts at `dollar`. */
const char *make_skip_reference(const char *dollar);
