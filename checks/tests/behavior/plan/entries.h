/* The functions to call: the subjects, their callers, and what it takes to make their objects. */
#pragma once

#include "checks/tests/behavior/plan/subjects.h"

/* Adds `entries` to `search` (see search/search.h), and has the head's modules record their calls.
 * `roots` are the Subject that are to be reached, from among `subjects`. */
void entries_describe(Modules *modules, const GPtrArray *subjects, const GPtrArray *roots,
                      json_t *search);
