/* The inputs to start from: the calls that tests made, those in the documentation, and those that
 * declared types suggest. */
#pragma once

#include "checks/tests/behavior/search/search.h"

typedef struct {
    Value *input;
    bool is_pinned; /* a changed test makes this call */
    bool is_tested; /* any test makes just this call */
} Seed;

/* A GPtrArray of Seed, which the caller frees. With `guesses`, they need only suit the head, and a
 * parameter of which nothing is known gets text. */
GPtrArray *seeds_collect(Search *search, const json_t *recorded, bool guesses);

/* Has the pool know the declared samples, and the members of each class. */
void seeds_teach_pool(Search *search);

/* An input of an earlier search, with this one's entries. The caller owns it. */
Value *seeds_adopt(const Search *search, const Value *kept);

/* The entry of a step, or NULL. */
const json_t *seeds_find_entry(const Search *search, const Value *step);
bool seeds_are_public(const Search *search, const Value *steps);
/* For the subjects that the entry holds. */
void seeds_note_gap(const Search *search, const json_t *entry, Gap gap, const char *reason);
