#pragma once

#include "checks/change/edit.h"

enum { SUPPRESSION_FILE_LIMIT = 50 };

/* Notes the marks that an edit adds to silence a check. One that only moves within the file, or
 * stays on an edited line, is not added. */
void suppressions_find(const Edit *edit, FindingList *findings);
