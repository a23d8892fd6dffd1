/* Decides which mutants to try with which tests, and what became of each. */
#pragma once

#include "stages/tests/strength/traces.h"

/* Where two shards or suites disagree, the later one holds. */
typedef enum {
    MUTANT_UNREACHED, /* no test gets to it, or it did not compile */
    MUTANT_SURVIVED,
    MUTANT_CUT,       /* by the budget */
    MUTANT_UNDECIDED, /* its tests do not pass reliably without it */
    MUTANT_KILLED,
} MutantState;

/* A function can be hollow only if more than this of its mutants survive. */
#define HOLLOW_SHARE 0.5

typedef struct Mutation Mutation;

/* Borrows both. */
Mutation *mutation_new(ProbedTree *tree, Traces *traces);
void mutation_free(Mutation *mutation);

/* Goes on until what is known of the tests leaves nothing to try, so call it again when that has
 * changed. `traced_ms` is how long the last traced run took. */
void mutation_run(Mutation *mutation, guint64 traced_ms);

/* By the tests that have been traced so far. */
MutantState mutation_state(const Mutation *mutation, const Site *site);
/* Of a survivor. */
const char *mutation_diff(const Mutation *mutation, const Site *site);
