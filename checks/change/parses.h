/* `change/syntax`: a file that the change leaves malformed. */
#pragma once

#include "checks/change/names/codebase.h"

/* `files` are ChangedFile. */
void parses_report(const Codebase *codebase, const GPtrArray *files, FindingList *findings);
