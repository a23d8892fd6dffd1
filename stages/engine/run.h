/* What the stages of one judgement share. */
#pragma once

#include "checks/secrets/scrub.h"
#include "gate/core/report.h"
#include "gate/git/view.h"
#include "gate/policy/policy.h"
#include "stages/engine/action_host.h"

/* Told when a stage starts, does something worth a live line, and ends. Called from any thread. */
typedef struct {
    void (*update)(void *data, StageId stage, const char *activity); /* NULL as a step starts */
    void (*finish)(void *data, const StageResult *result);
    void *data;
} RunObserver;

typedef struct {
    bool selected[STAGE_COUNT];
    bool keep_going;
    bool sets_up_everything; /* for all of the project's checks, whatever the change touches */
    bool makes_patch;        /* of the linters' fixes, for the evidence */
    unsigned jobs;
    unsigned shard_index, shard_count; /* from 1 */
    const char *advisories;            /* --advisories, or NULL */
    const char *seed;                  /* decimal, for GATE_SEED; NULL for a new one */
    const char *policy_path;           /* where the base keeps its policy, or would */
    const char *token;                 /* only so that it can be scrubbed */
    const char *branch;                /* the head's, or NULL */
    Strings labels;                    /* the pull request's */
    /* If set, no project command runs, and stages that have some end in an error with this text. */
    const char *commands_refused;
    /* Those that stand as the run starts, or NULL. A finding that they lift stops no stage. */
    const ApprovalList *approvals;
    /* For a command that the policy does not name, so that its variables are scrubbed too. */
    const SandboxSettings *extra_sandbox;
    /* An earlier result's, or NULL. Their generated inputs are tried before any other. */
    const FindingList *earlier_findings;
    ActionHost action_host;
    RunObserver observer;
} RunOptions;

typedef struct {
    View *view;
    const Change *change;
    const Policy *policy;
    RunOptions options;
    Scrubber *scrubber;
    Report *report; /* stages reach it through the functions below, which are thread-safe */

    GRecMutex lock;
    GTree *attachments; /* evidence path to GBytes */
    GArray *states;
    GError *fault;
} Run;

/* Borrows all that it is given. */
Run *run_new(View *view, const Change *change, const Policy *policy, const RunOptions *options);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* The commit that commands run on for the head: the head merged into the base. Made on first use.
 */
bool run_tested_commit(Run *run, ObjectId *commit, GError **error);

/* The scrubber that a run with these would have. */
Scrubber *run_make_scrubber(const Policy *policy, const RunOptions *options);
/* `text` without secrets, or NULL for NULL. The caller frees it. */
char *run_scrub(const Run *run, const char *text);

/* Shows what a stage is doing now. */
void run_progress(Run *run, StageId stage, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* An analysis that does not apply only says so. If it is the machine that failed, as with a killed
 * worker or a full disk, a finding may be lost, and so the stage must not pass. */
void run_note_fault(Run *run, const GError *error);

/* Keeps bytes for the evidence folder, at a relative `path` such as "logs/03-pytest.log". They are
 * scrubbed when written. */
void run_attach(Run *run, const char *path, const void *bytes, size_t size);
/* Both take `value`. A key such as "tools.ruff" makes the object "tools" as needed. */
void run_record_environment(Run *run, const char *key, json_t *value);
void run_record_command(Run *run, json_t *value);

/* Notes that `check` has read or run the changed file at `path`. `judges_code` if it is a linter or
 * a test suite, which can tell that the code is wrong. Any other path is ignored. */
void run_record_check(Run *run, const char *path, const char *check, bool judges_code);
/* The same for a built-in check, and each key of `read` among its facts, which may be NULL. */
void run_record_read(Run *run, const json_t *facts, const char *check);

/* State that one module keeps for the length of a run, such as the results that the focused stage
 * leaves for the broad one. `kind` is a static constant of that module. */
typedef struct {
    void *(*create)(Run *run);
    GDestroyNotify destroy;
} RunState;
void *run_state(Run *run, const RunState *kind);
