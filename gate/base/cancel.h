/* Ctrl-C, SIGTERM and SIGHUP. Whatever waits also watches cancel_fd and unwinds. */
#pragma once

#include "gate/base/error.h"

void cancel_install(void);

/* Readable from the first signal on; -1, which poll ignores, before cancel_install. */
int cancel_fd(void);
bool cancel_requested(void);
/* False, with GATE_ERROR_CANCELLED, once a signal has come. */
bool cancel_check(GError **error);
/* Sleeps, unless a signal comes first. */
bool cancel_sleep(unsigned milliseconds, GError **error);

/* Ends the process by the signal that came, if one did. */
void cancel_finish(void);
