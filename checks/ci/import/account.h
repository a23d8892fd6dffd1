/* Says of each step of the CI whether gate covers it. */
#pragma once

#include "checks/ci/import/draft.h"

/* An array with an object for each job: its `file`, its `name` and its `steps`, each of which has
 * `coverage`, `step` and `why`. The caller owns it. */
json_t *ci_account(const CiDraft *draft, const GateCommands *own);

/* The names of the checks that gate does not run, as an array that the caller owns. */
json_t *ci_unrun_checks(const CiSurvey *survey, const GateCommands *own);
