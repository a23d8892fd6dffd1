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

/* A GPtrArray of borrowed Candidate, in the order of the table, whose rows each start with a
 * Pattern. Thread-safe. */
GPtrArray *candidates_find(const Pattern *patterns, size_t row_size, const Blob *text);

/* Whether a dotted name is the candidate's, be it through a wildcard import. */
bool candidate_matches(const Candidate *candidate, const Syntax *syntax, const char *name);
/* What a message calls a site of that name. Borrowed. */
const char *candidate_subject(const Candidate *candidate, const char *name);
