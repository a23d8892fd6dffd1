/* The command's seccomp filter. */
#pragma once

#include "gate/sandbox/inside/state/inside.h"
#include "gate/sandbox/inside/watch/syscalls.h"

/* The row for a call that the filter passed to init. */
const Call *filter_find_call(const Inside *inside, int number);

/* Compiles the filter and loads it for this process. `*listener` is the descriptor on which watched
 * calls arrive, or -1 if none are. */
bool filter_load(const Inside *inside, int *listener, GError **error);
