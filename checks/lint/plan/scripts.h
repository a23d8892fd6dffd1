/* The linters in the scripts of the base's packages. */
#pragma once

#include "checks/lint/plan/commands.h"

/* Adds a job for each linter that the tests run without, if any can concern these ChangedFile. NULL
 * stands for all files. */
bool scripts_add_test_linters(LintJobs *jobs, Detector *detector, const CheckInput *input,
                              const ObjectId *base, const GPtrArray *files, GError **error);

/* The package at or above `path`, borrowed, or NULL. */
const FoundSettings *scripts_nearest(Detector *detector, const char *path);
/* How its scripts for linting and formatting call this linter. The caller frees the array. */
GPtrArray *scripts_commands(const FoundSettings *package, const Linter *linter);

/* Whether a pattern is found in a script of the folder's package, or of the top one. */
bool scripts_have(Detector *detector, const char *dir, const char *pattern);
