/* The linters that gate knows. A new one is a row in linters.c and a test. */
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
    /* Fits a job to the settings file of its folder in the base, where the tool itself
     * would disregard it. May be NULL. */
    void (*adapt)(LintJob *job, const json_t *settings);

    Strings files;           /* globs of what it checks */
    bool shell_scripts;      /* and files without an extension that start as a shell script does */
    bool whole_project;      /* it cannot be given files */
    bool prefers_stubs;      /* it refuses a module that is named beside its `.pyi` file */
    bool follows_imports;    /* a change can give it findings in the files that import it */
    Strings path_options;    /* options whose value is a path, which is then not one to check */
    Strings operand_options; /* options that say what to check */

    const char *invocation;  /* the WORDS that call it */
    const char *options;     /* put after those words, to ask for `format` */
    const char *own_options; /* a pattern for the options that would undo ours */
    const DiagnosticFormat *format;
    int failure_status; /* from this exit status on it has failed, whatever it printed; or 0 */

    /* Patterns for "code: message". Each may be NULL. */
    const char *warnings;    /* warnings that its output does not call so */
    const char *unresolved;  /* what a dependency that is not installed would cause too */
    const char *follow_on;   /* what then follows in the same file */
    const char *fatal;       /* what keeps it from checking the rest */
    bool notes_are_comments; /* a note only adds to the diagnostic before it */
} Linter;

/* Ends with a row whose name is NULL. */
extern const Linter linters[];
const Linter *linter_find(const char *name);
