#pragma once

#include "stages/engine/run.h"

/* A step fills in `result`. It returns true when it did its job, whatever it found; the policy then
 * decides between passed and failed. On false the stage is an error and raises `gate/incomplete`
 * with the error's message, so that message says what to do. */
typedef bool (*StageStep)(Run *run, StageResult *result, GError **error);

typedef struct {
    StageId id;
    /* Executes nothing of the project. All stages' run side by side, before any command. */
    StageStep inspect;
    /* Runs project commands: setup first, then the others in the order of the report. */
    StageStep execute;
    /* For a stage that is in the report only if it has work. `prepare` runs beside `inspect`. */
    void (*prepare)(Run *run);
    bool (*has_work)(Run *run);
} Stage;

extern const Stage stage_lint, stage_secrets, stage_sca, stage_setup, stage_focused, stage_broad;
