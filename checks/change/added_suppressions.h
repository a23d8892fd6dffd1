#pragma once

#include "checks/change/edit.h"

enum { SUPPRESSION_FILE_LIMIT = 50 };

/* Notes the suppression comments that an edit adds. One that only moves within the file, or stays
 * on an edited line, is not added. */
void suppressions_report_added(const Edit *edit, FindingList *findings);
