#pragma once

#include "gate/core/finding.h"

/* Adds `test/uncovered`, `test/hollow` and `test/survivor` for a record of all the tests. */
void weak_spots_report(const json_t *record, FindingList *findings);
