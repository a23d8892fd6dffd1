/* Which patterns could match in a file, told from its words alone. Whatever alias a name goes by,
 * its own words are spelled somewhere in the file, so most files need no parsing. */
#pragma once

#include "checks/risky/conditions/pattern.h"

/* One of a pattern's names. */
typedef struct {
    const Pattern *pattern;
    char *name;
    GArray *words; /* their numbers in the language's vocabulary */
} Candidate;

/* A GPtrArray of borrowed Candidate, in the order of the language's table. Thread-safe. */
GPtrArray *candidates_find(const Pattern *patterns, const Blob *text);

bool candidate_matches(const Candidate *candidate, const char *name);
