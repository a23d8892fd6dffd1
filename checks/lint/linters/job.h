/* One linter in one folder: what is run on the head, and on the base. */
#pragma once

#include "checks/lint/linters/linter.h"
#include "gate/policy/policy.h"

struct LintJob {
    char *name;
    const Linter *linter;          /* NULL for a tool that gate does not know */
    const LintCommand *configured; /* NULL if it was detected */
    char *settings_path;           /* the file that it was detected from, or NULL */
    char *dir;                     /* "" for the top, or with a last slash */
    char *command;                 /* as a person would run it; `{files}` marks where they go */
    GPtrArray *excluded;           /* globs, from `dir`, that the tool's own settings leave out */

    /* The changed files that concern it, from the top of the tree. The paths are borrowed. */
    GPtrArray *head_files, *base_files;
    GPtrArray *importers; /* unchanged files that are among both, as they import changed ones */
};

/* A GPtrArray that owns its jobs. */
typedef GPtrArray LintJobs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LintJobs, g_ptr_array_unref)
LintJobs *lint_jobs_new(void);
LintJob *lint_jobs_add(LintJobs *jobs, const char *name, const char *dir, const char *command);

bool lint_job_takes_files(const LintJob *job);
/* The command with `replacement` for `{files}`. The caller frees it. */
char *lint_command_with_files(const char *command, const char *replacement);
/* A path of the tree as the job's command is given it. The caller frees it. */
char *lint_job_argument(const LintJob *job, const char *path);
