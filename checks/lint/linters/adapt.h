/* Some tools heed their settings only when they find the files themselves. These keep a job from
 * checking more, or less, than the project does. */
#pragma once

#include "checks/lint/linters/job.h"

void adapt_ruff(LintJob *job, const json_t *settings);
void adapt_flake8(LintJob *job, const json_t *settings);
void adapt_bandit(LintJob *job, const json_t *settings);
void adapt_mypy(LintJob *job, const json_t *settings);
void adapt_tsc(LintJob *job, const json_t *settings);
