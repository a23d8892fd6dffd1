/* What differs between two reports. */
#pragma once

#include "gate/core/report.h"

/* An object with the earlier `verdict`, `head` and `started_at`, and these arrays:
 *   fixed, remaining   earlier findings that are gone, or still there
 *   unchecked          earlier findings whose stage did not get to look again
 *   new                findings that only the later report has
 *   environment        {name, before, after} for each fact about the machine that differs
 * The caller owns it. */
json_t *comparison_make(const Report *earlier, const Report *later);
