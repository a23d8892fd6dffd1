/* Makes findings of what check_behavior_search gives. */
#pragma once

#include "stages/engine/run.h"

enum { DIFFERENCES_SHOWN = 3 };

/* Adds the most severe of a list of `differences`, each of which has `tests_changed` too. */
void behavior_report(const Run *run, const json_t *differences, FindingList *findings);
/* Has the report's risky findings say that they were `reproduced`. */
void behavior_mark_reproduced(Run *run, const json_t *reproduced);
