/* Decides which linters run, where, and on which files. It reads only the base and the names of the
 * changed files, so the parent process may call it. */
#pragma once

#include "checks/check.h"
#include "checks/lint/linters/job.h"

/* In a policy's `lint`, it stands for the detected linters that the list does not name. */
#define LINT_DETECTED "auto"

/* The jobs that these ChangedFile call for. `scripts` has the paths of those that start as a shell
 * script does. The jobs borrow from `files`. */
LintJobs *lint_plan(const CheckInput *input, const GPtrArray *files, GTree *scripts,
                    GError **error);

/* The policy's linters, or else all that the base has settings and files for. Lists the whole tree.
 */
LintJobs *lint_plan_for_base(const CheckInput *input, GError **error);
