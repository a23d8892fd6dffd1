#pragma once

#include "gate/sandbox/inside/state/inside.h"

/* Once nothing of the command runs: reports the workspace's changes, and copies out what each
 * volume asks for. */
void copy_out_all(Inside *inside);
