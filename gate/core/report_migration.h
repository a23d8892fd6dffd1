#pragma once

#include "gate/core/report.h"

/* Release 0.1.0 stored some facts only as sentences. Sets their fields in `report`, which has just
 * been read from `json`. */
void report_migrate(Report *report, const json_t *json);
