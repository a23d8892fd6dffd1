/* The command's process, from its start to its exec. */
#pragma once

#include "gate/sandbox/inside/state/inside.h"

typedef struct {
    pid_t pid;
    int listener; /* for its watched calls, or -1 */
    int go;
} Child;

/* Returns once the process is fully confined. It then waits for child_release. */
bool child_start(Child *child, const Inside *inside, GError **error);
bool child_release(const Child *child, GError **error);
