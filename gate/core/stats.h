/* What many verdicts say together. */
#pragma once

#include "gate/core/report.h"

/* Sorts `reports` (of Report) by time and returns the object that `gate stats` prints, which the
 * caller owns. Runs belong to one change if they name the same pull request, or else branch. */
json_t *stats_summarise(GPtrArray *reports);
