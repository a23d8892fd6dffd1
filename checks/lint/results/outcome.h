/* Reads back what one run of a linter left. Each batch of files N leaves N.status, N.out, N.err and
 * perhaps N.report and N.report.fixes. */
#pragma once

#include "checks/lint/linters/linter.h"
#include "gate/git/view.h"
#include "gate/policy/sections/lint.h"

#define LINT_OUTPUT_LIMIT (128 * MIB)

typedef struct {
    const Linter *linter; /* NULL for a tool that gate does not know */
    LintFormat format;    /* for such a tool */
    bool lenient;         /* such a tool may answer by a listing, or else by its exit status */
    bool has_report;      /* its command has `{report}` */
    const char *dir;      /* where it ran: "" or with a last slash */

    View *view;
    const ObjectId *commit;
    const char *folder;    /* on the host */
    const char *workspace; /* the tree's path as the linter saw it */
    unsigned batches;
} LintOutput;

typedef struct {
    DiagnosticList *diagnostics; /* each path is a file of the commit, or NULL */
    int status;                  /* the highest exit status */
    char *failure;               /* why the diagnostics may not be all, or NULL: "crashed" */
    bool missing;                /* the failure is that it is not installed */
    bool output_unreadable;      /* the failure is that it exited with nothing that gate can read */
    char *output_tail;           /* the end of what it printed when it exited non-zero, or NULL */
} LintOutcome;

LintOutcome *lint_outcome_read(const LintOutput *run);
void lint_outcome_free(LintOutcome *outcome);
