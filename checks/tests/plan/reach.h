/* Which suites a change concerns. */
#pragma once

#include "checks/tests/detect/suites.h"

typedef struct Reach Reach;

/* Borrows both. `head` must be listed. */
Reach *reach_new(const Change *change, const Project *head);
void reach_free(Reach *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reach, reach_free)

/* A suite with `when` is for the files that it names, and for what those depend on: a lockfile, a
 * submodule or a link's target. Any other suite is for all code and data. */
bool reach_includes(Reach *reach, const FoundSuite *suite);
