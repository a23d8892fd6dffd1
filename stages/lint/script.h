/* The shell script that runs a linter, over as many files as there are. */
#pragma once

#include "checks/lint/linters/job.h"

/* It leaves in $GATE_OUT what checks/lint/results/outcome.h reads. The caller frees it. */
char *lint_script(const LintJob *job, unsigned batches, bool lists_fixes);
bool lint_script_has_report(const LintJob *job);

/* Writes the paths into `folder`, the script's $GATE_IN, in batches that each fit a command line.
 * Returns their number, or 0 on an error. */
unsigned lint_script_write_batches(const LintJob *job, const GPtrArray *paths, const char *folder,
                                   GError **error);
