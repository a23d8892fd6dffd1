/* `change/syntax`: a file that the change leaves malformed. */
#pragma once

#include "checks/check.h"

/* `files` are ChangedFile. */
void parses_report(View *view, const GPtrArray *files, FindingList *findings);
