#pragma once

#include "gate/core/report.h"
#include "gate/core/rule.h"

/* Derives the verdict, the headline and each stage's passed or failed from the findings' actions.
 * Call it again whenever those change, as after approvals_apply. */
void report_conclude(Report *report, const RuleSet *rules);

typedef enum { EXIT_PASS = 0, EXIT_BLOCK = 1, EXIT_NO_VERDICT = 2, EXIT_REVIEW = 3 } ExitStatus;
ExitStatus report_exit_status(const Report *report);
