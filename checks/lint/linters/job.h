/* One linter in one folder: what is run on the head, and on the base. */
#pragma once

#include "checks/lint/linters/linter.h"
#include "gate/policy/policy.h"

/* What asks for a job, from the surest down. */
typedef enum {
    LINT_FROM_POLICY,
    LINT_FROM_TEST_SCRIPT, /* `linter && runner` */
    LINT_FROM_COMMAND,     /* another script of the package, or a hook of pre-commit */
    /* With these, nothing says which files the project checks. */
    LINT_FROM_SETTINGS,
    LINT_FROM_DEPENDENCY,
} LintOrigin;

struct LintJob {
    char *name;
    LintOrigin origin;
    const Linter *linter;          /* NULL for a tool that gate does not know */
    const LintCommand *configured; /* NULL unless it is the policy's */
    char *settings_path;           /* the file that it was detected from, or NULL */
    char *dir;                     /* "" for the top, or with a last slash */
    char *command;                 /* as a person would run it; `{files}` marks where they go */
    char *fix;                     /* the same, to format `{files}`; NULL if it formats nothing */
    const char *options;           /* in place of the linter's own, or NULL */
    GPtrArray *excluded;           /* globs, from `dir`, that the tool's own settings leave out */
    GRegex *excluded_pattern;      /* the same, for "/PATH" and each "/FOLDER/"; may be NULL */

    /* A hook's choice of files, by their paths from the top. Each may be NULL. */
    GRegex *hook_files, *hook_exclude;
    GStrv hook_types; /* globs */

    const char *launcher; /* what a person puts before the command, or NULL */
    bool optional;        /* if it cannot run on the base either, that holds nothing */
    bool warnings_fail;
    bool uncalled;        /* the base has a CI, and none of the linter's `callers` */
    const char *obstacle; /* why gate cannot run it at all, or NULL */

    /* The changed files that concern it, from the top of the tree. The paths are borrowed. */
    GPtrArray *head_files, *base_files;
    char *witness;        /* an unchanged file that is the only one of `base_files`, or NULL */
    GPtrArray *importers; /* unchanged files that are among both, as they import changed ones */
};

/* A GPtrArray that owns its jobs. */
typedef GPtrArray LintJobs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LintJobs, g_ptr_array_unref)
LintJobs *lint_jobs_new(void);
LintJob *lint_jobs_add(LintJobs *jobs, const char *name, const char *dir, const char *command);

/* Whether the tool's own settings, or its hook's, leave out a path below the job's folder. */
bool lint_job_excludes(const LintJob *job, const char *path);
bool lint_job_takes_files(const LintJob *job);
/* The command with `replacement` for `{files}`. The caller frees it. */
char *lint_command_with_files(const char *command, const char *replacement);
/* A path of the tree as the job's command is given it. The caller frees it. */
char *lint_job_argument(const LintJob *job, const char *path);
