#pragma once

#include "checks/project/tree.h"
#include "checks/secrets/scrub.h"
#include "checks/tests/reports/test_results.h"

typedef struct {
    const Scrubber *scrubber;
    const Project *project; /* the tree that ran */
    const Project *head;    /* the one whose lines are reported */
    const char *dir;        /* the suite's, from the top */
    const char *workspace;  /* the top, as the command saw it */
    GTree *origins;         /* a map that owns its values, in which origin_find keeps what it saw */
} FailureContext;

/* The project's file that a message calls `written`, or NULL. The caller frees it. */
char *failure_resolve_path(const TestCase *test, const FailureContext *context,
                           const char *written);

/* Finds the cause and place of a failed case in its text, and cuts that down to an excerpt. */
void failure_summarise(const TestCase *test, const FailureContext *context);

/* The first error of `text` and the lines after it, which tell one failure from another. Unlike an
 * excerpt, it keeps counts and footers. The caller frees it. */
char *failure_opening(const char *text);
/* `text` with the paths in the workspace written from its top. The caller frees it. */
char *failure_make_relative(const char *text, const char *workspace);
/* The line of `log` that says that coverage is too low, or NULL. The caller frees it. */
char *failure_of_coverage(const char *log);
/* The names of the errors that `text` tells of, or NULL. The caller frees it. */
char *failure_kind(const char *text);
/* Sets `subject`, which the caller frees, where the text names one. */
Cause failure_cause(const char *text, char **subject);
