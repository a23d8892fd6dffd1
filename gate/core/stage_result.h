#pragma once

#include "gate/core/finding.h"

/* Why a stage that may have had work to do did not do it. */
typedef enum {
    NOT_RUN_NONE,
    NOT_RUN_STOPPED,  /* by a blocking finding */
    NOT_RUN_LEFT_OUT, /* by --only */
} NotRun;

/* Its zero value means error. */
typedef struct {
    StageId id;
    StageStatus status;
    /* What it did, why it was skipped or what failed, as the comment's table shows it:
     * "1 of 88 failed; chosen because they import `sql.py`". */
    char *reason;
    /* A few words that replace the stage's name in the one-line summary, or NULL:
     * "510 tests", "Dependencies unchanged". */
    char *brief;
    /* Whole sentences worth showing under the verdict, or NULL:
     * "No test was removed, skipped or weakened." */
    char *remark;
    NotRun not_run;
    bool nothing_passed; /* its commands ran, and no test or install among them succeeded */
    gint64 duration_ms;
    char *isolation; /* the level that its commands ran under, or NULL if it ran none */
    json_t *details; /* an object for the report, whose members are the stage's own */
    FindingList *findings;
} StageResult;

StageResult *stage_result_new(StageId id);
void stage_result_free(StageResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StageResult, stage_result_free)

/* Adds a clause to `reason`. */
void stage_result_say(StageResult *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Ends a stage that has nothing to do. Gives true, so a stage can return it. */
bool stage_result_skip(StageResult *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
