/* Makes a job of a command, and fits it to what gate knows of the tool. */
#pragma once

#include "checks/lint/linters/job.h"
#include "checks/lint/plan/detect.h"

/* "" for the top, or with a last slash. The caller frees it. */
char *lint_folder_prefix(const char *dir, const char *within);

/* Each gives the job that it adds. `dir` is such a prefix. */
LintJob *lint_add_configured(LintJobs *jobs, Detector *detector, const LintCommand *configured);
LintJob *lint_add_command(LintJobs *jobs, Detector *detector, LintOrigin origin, const char *dir,
                          const char *command);
/* `sign` is the file that showed the tool, or NULL. */
LintJob *lint_add_detected(LintJobs *jobs, Detector *detector, const Linter *linter,
                           const char *dir, const FoundSettings *sign);
