/* Which suites speak for each changed file, and the code that none speaks for. */
#pragma once

#include "checks/check.h"
#include "checks/tests/detect/suites.h"

typedef struct Attribution Attribution;

/* `suites` are the FoundSuite that the change concerns. Borrows all that it is given. */
Attribution *attribution_new(const CheckInput *input, const Project *base, const Project *head,
                             const GPtrArray *suites);
void attribution_free(Attribution *attribution);

/* An array with the paths of the changed files that a run of the suite checks. */
json_t *attribution_list(Attribution *attribution, const FoundSuite *suite);

/* For the first changed code that should be tested and is not, puts in `facts`:
 *   untested   its path
 *   unrun      a test of it that no suite runs, if there is one
 *   advice     the line for the policy that would have it tested */
void attribution_describe_untested(Attribution *attribution, json_t *facts);

/* Whether the change edits the suite's own code or tests, or a script that has a test. */
bool attribution_needs(const Attribution *attribution, const FoundSuite *suite);
