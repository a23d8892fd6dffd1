/* Runs one linter on the head and, where it has something to say there, on the base. */
#pragma once

#include "checks/lint/linters/job.h"
#include "stages/engine/run.h"

typedef struct LinterCall LinterCall;

typedef struct {
    Run *run;
    const LintJob *job;
    ObjectId tested;
    /* `tested` with the base's settings for this linter; none if the change leaves those alone. */
    ObjectId under_base_settings;

    FindingList *findings;
    size_t new_count, old_count;
    bool complete;
    json_t *fixes; /* see check_lint_compare; NULL unless a patch is made and it ran to its end */
    LinterCall *base;
    char *not_run; /* why an optional tool has no answer, or NULL */
    const char *isolation;
    GError *error; /* set if it could not be run at all */
} LinterRun;

/* Fills in `findings` and the members after it. Threads may run linters side by side. */
void linter_run(LinterRun *lint);
/* Runs it again on `fixed`, which is `tested` with fixes, and adds what is still new to `findings`.
 * Returns the fixes for those, or NULL if it did not run to its end. */
json_t *linter_rerun(const LinterRun *lint, const ObjectId *fixed, FindingList *findings);
void linter_run_clear(LinterRun *lint);
