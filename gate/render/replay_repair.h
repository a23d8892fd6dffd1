/* The summaries that `gate replay` and `gate repair` add to a report. */
#pragma once

#include "gate/core/report.h"

/* Plain lines, not yet escaped; one that starts with "- " is an item of the line before. Empty for
 * any other report. The caller frees them. */
GPtrArray *replay_repair_lines(const Report *report);
