/* A type checker that is given only the changed files would miss what they break in others. */
#pragma once

#include "checks/lint/linters/job.h"
#include "checks/project/generated.h"

/* Adds the Python modules of the base that import the job's files, directly or not. `changed` are
 * ChangedFile. */
void importers_add(LintJob *job, const CheckInput *input, const GPtrArray *changed,
                   Exemptions *exemptions);
