/* Chooses the mutants of a statement. They depend on nothing but its text and the changed lines. */
#pragma once

#include "checks/tests/logic/changes.h"

typedef struct {
    TSNode node;       /* what reads differently */
    char *replacement; /* how it reads; NULL if the runtime finds the value */
    TSNode host;       /* what `template` goes around: the node, or one that holds it */
    const char *template;
    char *host_text; /* the template's `@new`, or NULL */
    unsigned line;
    bool is_subtle; /* a careful test may well miss it, as at a boundary */
} Mutant;

/* Mutant, the best first: one as a rule, and more if `wants_more` or it has a boundary. */
GPtrArray *mutants_choose(const SourceChange *file, const Statement *statement, bool wants_more);

/* Maps each kind of value that the runtime may report to the mutant as a diff; "" is for any. */
json_t *mutant_diffs(const LogicSource *source, const Mutant *mutant);
