/* Whether gate does what a command of the CI does. */
#pragma once

#include "checks/ci/import/survey.h"

typedef enum { CI_NOT_COVERED, CI_PARTLY_COVERED, CI_COVERED, CI_NO_CHECK } CiCoverage;

/* Sets `*why`, which the caller frees. What only prepares the machine is for the workflow to
 * cover, and is not covered here. */
CiCoverage ci_coverage_of(const GateCommands *own, const CiCommand *command, char **why);
