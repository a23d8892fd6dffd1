/* Starts the process that sets a sandbox up. */
#pragma once

#include <sys/types.h>

#include "gate/base/file.h"
#include "gate/sandbox/plan/plan.h"

typedef struct {
    pid_t pid;
    Fd channel;
    Fd error_output; /* its standard error, where sudo says why it refuses */
} Launch;

#define LAUNCH_INIT ((Launch){0, -1, -1})

/* With `in_place` the caller has no threads, so a fork will do, which is quicker. Otherwise the
 * binary is executed afresh, with no environment. */
bool launch_start(Launch *launch, Method method, bool in_place, GError **error);

/* The start of its standard error, or a sentence that says that it is empty. The caller frees it.
 */
char *launch_error_text(const Launch *launch);

/* Closes the channel, which ends the sandbox, and waits for the process unless `pid` is 0. */
void launch_clear(Launch *launch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launch, launch_clear)
