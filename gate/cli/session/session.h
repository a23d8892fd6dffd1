/* From the options to a Run, and from a Run to its verdict. */
#pragma once

#include "gate/cli/hosting/hosting.h"

typedef struct {
    const Options *options;
    Hosting *hosting;
    View *view;
    Change *change;
    Policy *policy;
    Run *run; /* no stage of it has run yet */
} Session;

/* Opens the repository and loads the change that the options name, whatever CI event there is, and
 * its policy. Borrows `options`. */
Session *session_open(const Options *options, ChangeKind kind, GError **error);
/* The empty change at --head or HEAD, for commands that look at a project and judge nothing. */
Session *session_open_at_rest(Options *options, GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Runs the stages of `run`, showing progress. */
bool session_run_stages(Run *run, GError **error);

/* Writes --out, if it was given, and prints the report. */
bool session_publish(const Session *session, Run *run, GError **error);

/* All of `gate run` and `gate scan`: judge, keep, print, deliver. */
ExitStatus session_judge(const Options *options, ChangeKind kind, GError **error);
