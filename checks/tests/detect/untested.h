/* Changed code that none of the detected suites speaks for. */
#pragma once

#include "checks/tests/detect/suites.h"

/* The path of the first such file, or NULL. `suites` are the FoundSuite that it concerns. */
const char *untested_find(const Change *change, const Project *base, const GPtrArray *suites);

/* The line for the policy that would have the file at `path` tested. The caller frees it. */
char *untested_advise(const Policy *policy, const Project *base, const Project *head,
                      const char *path);
