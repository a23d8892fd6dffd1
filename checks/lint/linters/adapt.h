/* Some tools heed their settings only when they find the files themselves. These keep a job from
 * checking more, or less, than the project does. */
#pragma once

#include "checks/lint/linters/job.h"

#define GOLANGCI_OPTIONS "--max-issues-per-linter=0 --max-same-issues=0 --issues-exit-code=1"

void adapt_ruff(LintJob *job, const json_t *settings);
void adapt_flake8(LintJob *job, const json_t *settings);
void adapt_bandit(LintJob *job, const json_t *settings);
void adapt_mypy(LintJob *job, const json_t *settings);
void adapt_tsc(LintJob *job, const json_t *settings);
void adapt_black(LintJob *job, const json_t *settings);
void adapt_rustfmt(LintJob *job, const json_t *settings);
void adapt_phpstan(LintJob *job, const json_t *settings);

/* These say how to read a tool, so they apply even to a command that names its own paths. */
void prepare_biome(LintJob *job, const json_t *settings);
void prepare_golangci(LintJob *job, const json_t *settings);
void prepare_hadolint(LintJob *job, const json_t *settings);
