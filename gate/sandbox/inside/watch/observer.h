/* Answers the system calls that the filter passes to init, and reports what they attempt. */
#pragma once

#include "gate/sandbox/inside/watch/loopback.h"

/* Makes the kernel switch straight between a caller and init, where it can. */
void observer_prepare(int listener);
/* Handles one call. */
void observer_answer(Inside *inside, const Loopback *loopback, int listener);
