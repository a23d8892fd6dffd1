/* Runs one linter on the head and, where it has something to say there, on the base. */
#pragma once

#include "checks/lint/linters/job.h"
#include "stages/engine/run.h"

typedef struct {
    Run *run;
    const LintJob *job;
    ObjectId tested;
    /* `tested` with the base's settings for this linter; none if the change leaves those alone. */
    ObjectId under_base_settings;

    FindingList *findings;
    size_t new_count, old_count;
    bool complete;
    char *not_run; /* why an optional tool has no answer, or NULL */
    const char *isolation;
    GError *error; /* set if it could not be run at all */
} LinterRun;

/* Fills in `findings` and the members after it. Threads may run linters side by side. */
void linter_run(LinterRun *lint);
void linter_run_clear(LinterRun *lint);
