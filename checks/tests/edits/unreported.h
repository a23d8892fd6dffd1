/* Lost tests under runners that report only whole programs or an exit status. There, the text of
 * the test files is all that can be compared. */
#pragma once

#include "checks/tests/edits/successors.h"
#include "checks/tests/edits/unread.h"

typedef struct Unreported Unreported;

/* `suites` are FoundSuite. Borrows both. */
Unreported *unreported_new(const GPtrArray *suites, FindingList *findings);
void unreported_free(Unreported *unreported);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unreported, unreported_free)

/* Whether only such a runner has the tests of this file. */
bool unreported_applies(const Unreported *unreported, const char *path);
void unreported_add_file(Unreported *unreported, const Version *before, const Version *after);
/* Raises `test/removed` and `test/not-run`. `gone` are TestEdit, with their successors. */
void unreported_conclude(Unreported *unreported, const GPtrArray *gone);
