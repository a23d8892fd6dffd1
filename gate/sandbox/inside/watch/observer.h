/* Answers the system calls that the filter passes to init, and reports what they attempt. */
#pragma once

#include "gate/sandbox/inside/watch/loopback.h"

/* Makes the kernel switch straight between a caller and init, where it can. */
void observer_prepare(int listener);
/* Handles one call. One that the snapshot is to precede waits for `take_snapshot`, unless that is
 * NULL. */
void observer_answer(Inside *inside, const Loopback *loopback, int listener,
                     void (*take_snapshot)(void *data), void *data);
