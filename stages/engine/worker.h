#pragma once

#include "checks/check.h"
#include "stages/engine/run.h"

#define WORKER_REPLY_LIMIT (256 * MIB)
enum { WORKER_SECONDS_LIMIT = 30 * 60 };

/* Runs a check in a worker and waits for it; threads may do so side by side. `arguments` is
 * borrowed and may be NULL. Findings are appended even if the check then fails. Returns its facts,
 * which the caller owns, or NULL if it failed, crashed or did not finish. */
json_t *worker_run(Run *run, const Check *check, const json_t *arguments, FindingList *findings,
                   GError **error);
typedef struct {
    const Check *check;
    const json_t *arguments;
    gint64 deadline; /* of clock_ms. It is then stopped, with GATE_ERROR_LIMIT. */
    /* For a check that talks to commands. It finds them with check_pipes. */
    const PipeEnds *pipes;
    size_t pipe_count;
} WorkerJob;

/* The same with more to say. */
json_t *worker_run_job(const Run *run, const WorkerJob *job, FindingList *findings, GError **error);

/* The side of the fork server and its workers. Returns the exit status. */
int worker_main(char *title);
