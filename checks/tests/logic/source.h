/* One version of a source file, as functions and their statements. */
#pragma once

#include "checks/syntax/outline.h"
#include "checks/tests/logic/dialect.h"

typedef enum {
    STATEMENT_LOGIC,
    STATEMENT_REFUSAL, /* it raises an error: a test should run it, but its message is no matter */
    STATEMENT_ARID,    /* the same for assertions, cleaning up and the like */
    STATEMENT_IDLE,    /* logging and declarations, which need no test */
} StatementKind;

/* Where a probe of it goes. */
typedef enum { PLACE_BEFORE, PLACE_BODY, PLACE_EXPRESSION, PLACE_NOWHERE } ProbePlace;

/* A compound statement is only its head: those inside it are statements of their own. */
typedef struct Statement {
    TSNode node;
    TSNode owner; /* the innermost function, be it without a name */
    StatementKind kind;
    ProbePlace place;
    size_t probe_at; /* for PLACE_BEFORE */
    GString *text;   /* the same however it is laid out or commented */
    GArray *lines;   /* unsigned, ascending: those that its own words are on */
    Nodes *parts;    /* its own nodes in which a mutant could stand, the outer first */
    struct Statement *parent;
    struct Statement *last_child;
    bool has_busy_child;

    /* Set by changes.c, for the head's. */
    unsigned new_line; /* its first changed line; 0 if it is old or has only moved */
} Statement;

/* It holds the functions without a name that are inside it. */
typedef struct {
    char *name;
    unsigned line;
    TSNode node;
    GPtrArray *statements; /* in the order of the file */
    /* Equal for two that differ only in name, layout, comments, types and local names. The second
     * leaves out idle statements too. */
    char *form, *logic_form;
    const char *obstacle; /* why it cannot have probes, or NULL */

    /* Set by changes.c. */
    enum { FUNCTION_SAME, FUNCTION_ADDED, FUNCTION_EDITED } change;
    bool is_paired;
    bool lacks_logic; /* it has no new statement, but lost some or has them in another order */
} Function;

typedef struct {
    Blob *text;
    Syntax *syntax;
    const ProbeDialect *dialect;
    GPtrArray *functions;
    GPtrArray *outside; /* the words that are in no function */
    GArray *unread;     /* Range, of lines: syntax errors outside the functions */
} LogicSource;

/* Takes `text`. Tests that stand in the file are left out. Fails only at a limit of the parser. */
LogicSource *logic_source_read(const Language *language, Blob *text, GError **error);
void logic_source_free(LogicSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogicSource, logic_source_free)
