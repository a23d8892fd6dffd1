/* The linters that gate knows. A new one is a row in optional_linters.c or formatters.c. */
#pragma once

#include "checks/lint/formats/diagnostic.h"
#include "checks/project/settings.h"
#include "gate/core/rule.h"

typedef struct LintJob LintJob;

typedef struct {
    Rule rule;
    const char *name;
    const char *command;          /* what runs where the tool is detected */
    const SettingsFile *settings; /* ends with a row whose file is NULL */
    /* What else shows that a project uses it. Each may be NULL. */
    const SettingsFile *signs;
    const SettingsFile *dependency; /* the weakest: a formatter so found gives way to any other */
    const char *in_tasks;           /* a pattern for a workflow, a Makefile or the like */
    /* For a tool whose sign is there for the compiler or the editor too: a pattern for any task or
     * script that may call it. May be NULL. */
    const char *callers;

    /* With these settings only its command says which files count, so a package's script is run
     * where there is one. May be NULL. */
    const SettingsFile *needs_command;

    const char *settings_of;      /* the linter whose settings it reads, or NULL */
    const SettingsFile *manifest; /* it runs beside the nearest such file; may be NULL */
    bool optional;                /* where it is only detected and cannot run, that holds nothing */
    enum { LAUNCH_PLAIN, LAUNCH_NPM, LAUNCH_BUNDLER, LAUNCH_COMPOSER } launch; /* how people do */
    /* Fits a job to the settings file of its folder in the base, where the tool itself
     * would disregard it. May be NULL. */
    void (*adapt)(LintJob *job, const json_t *settings);
    void (*prepare)(LintJob *job, const json_t *settings); /* for every job; may be NULL */

    Strings files;           /* globs of what it checks */
    bool shell_scripts;      /* and files without an extension that start as a shell script does */
    bool whole_project;      /* it cannot be given files */
    bool prefers_stubs;      /* it refuses a module that is named beside its `.pyi` file */
    bool follows_imports;    /* a change can give it findings in the files that import it */
    bool heeds_exclusions;   /* even for the files that it is given, so these can replace `.` */
    Strings path_options;    /* options whose value is a path, which is then not one to check */
    Strings operand_options; /* options that say what to check */

    const char *invocation;         /* the WORDS that call it */
    const char *options;            /* put after those words, to ask for `format` */
    const char *own_options;        /* a pattern for the options that would undo ours */
    const DiagnosticFormat *format; /* NULL for a formatter, which is judged by what it rewrites */
    const char *writes;             /* the options that make a formatter rewrite its files */
    /* Where `format` lacks its safe fixes: the options that print them, and how. */
    const char *fix_options;
    const DiagnosticFormat *fix_format;
    int failure_status; /* from this exit status on it has failed, whatever it printed; or 0 */

    /* Patterns for "code: message". Each may be NULL. */
    const char *warnings;    /* warnings that its output does not call so */
    const char *unformatted; /* what only says that a file is not formatted */
    const char *unresolved;  /* what a dependency that is not installed would cause too */
    const char *follow_on;   /* what then follows in the same file */
    const char *fatal;       /* what keeps it from checking the rest */
    bool notes_are_comments; /* a note only adds to the diagnostic before it */
    const char *strict;      /* a pattern for the options that make its warnings fail it, or NULL */
} Linter;

static inline bool linter_is_formatter(const Linter *linter)
{
    return linter != NULL && linter->format == NULL;
}

/* Whether it objects to layout, be that all it does or not. */
static inline bool linter_formats(const Linter *linter)
{
    return linter_is_formatter(linter) || (linter != NULL && linter->unformatted != NULL);
}

/* The first for NULL, and NULL after the last. */
const Linter *linter_next(const Linter *linter);
#define FOR_EACH_LINTER(linter)                                                                    \
    for (const Linter *linter = linter_next(NULL); linter != NULL; linter = linter_next(linter))

const Linter *linter_find(const char *name);
const SettingsFile *linter_settings(const Linter *linter);
