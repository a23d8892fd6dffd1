/* What probes and mutants need to know of a language, beyond its shapes. A new one is a file in
 * dialects/ and a row in dialect.c.
 *
 * Code is only ever inserted. In a template, `@old` stands for the code that it goes around, `@new`
 * for that code mutated, and `@id` for the number of the probe. A probe records that it ran, and is
 * true only if it is that of the mutant which GATE_MUTANT switches on. */
#pragma once

#include "checks/syntax/shapes.h"
#include "checks/tests/logic/insertions.h"

/* A child that is a statement although no block is around it. */
typedef struct {
    const char *parent;
    const char *field; /* NULL for any */
} BareBody;

/* Another value than `@old`, for a result type or a kind of value. */
typedef struct {
    const char *kind; /* a regex for the type, or the name that the runtime gives the kind */
    const char *other;
} OtherValue;

typedef struct {
    Strings languages; /* by their names */

    /* Node types. */
    Strings lists;          /* their children are statements, as are those of a ROLE_BLOCK */
    Strings not_statements; /* although they stand in a list */
    const BareBody *bodies; /* ends with a zero row */
    Strings types;          /* they mean nothing as the code runs */
    Strings constants;      /* the compiler evaluates them, so nothing can be put in */
    /* Regexes. */
    const char *idle;              /* for the text of a statement that is no logic */
    const char *constant_function; /* for the head of a function that the compiler may run */

    /* Templates. Without `probe`, functions are listed and not measured. */
    const char *probe;            /* before a statement */
    const char *probe_body;       /* around a BareBody */
    const char *probe_expression; /* around a function's only expression, or a clause's condition */
    const char *choose;           /* between two expressions */
    const char *negate, *falsify; /* a condition */
    const char *drop;             /* a statement */
    /* Where the runtime finds another value than one that is assigned, or returned. */
    const char *alter_assigned, *alter_returned;
    /* Where `choose` serves only truth values: between two statements, and after a declaration. */
    const char *choose_statement, *redeclare;
    const char *before_function; /* for one that has probes, or NULL */

    /* How mutants read. */
    const char *negation, *untrue, *no_statement;
    const OtherValue *other_values; /* ends with a zero row */

    bool is_indented;         /* a compound statement must start its line */
    bool labels_bind_loops;   /* nothing may come between a label and its loop */
    const char *result_field; /* of a function, in a language that declares results */
    /* The value that a statement returns without saying so; may be NULL. */
    TSNode (*implicit_result)(TSNode statement);
    /* What `@path`, the way to the runtime, is at this node; may be NULL. The caller frees it. */
    char *(*runtime_path)(TSNode node);
    /* `out_folder` is where probes write if their process has lost $GATE_OUT. */
    void (*add_runtime)(const Syntax *syntax, const char *out_folder, Insertions *insertions);
} ProbeDialect;

/* For a language without probes, one that knows only what the shapes tell. */
const ProbeDialect *probe_dialect_of(const Language *language);

/* A runtime's text with its `@out` filled in. The caller frees it. */
char *dialect_fill_runtime(const char *runtime, const char *out_folder);
