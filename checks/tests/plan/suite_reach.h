/* Which suites a change concerns. */
#pragma once

#include "checks/tests/detect/suites.h"

typedef struct SuiteReach SuiteReach;

/* Borrows both. `head` must be listed. */
SuiteReach *suite_reach_new(const Change *change, const Project *head);
void suite_reach_free(SuiteReach *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuiteReach, suite_reach_free)

/* A suite with `when` is for the files that it names, and for what those depend on: a lockfile, a
 * submodule or a link's target. Any other suite is for all code and data. */
bool suite_reach_includes(SuiteReach *reach, const FoundSuite *suite);
