#pragma once

#include "gate/sandbox/inside/state/inside.h"

/* Once nothing of the command runs: reports the workspace's changes, and copies out what each
 * volume asks for. */
void copy_out_all(Inside *inside);

/* Copies what has been written to the workspace so far into the plan's `snapshot_folder`, for as
 * long as `may_go_on`. False unless all of it came out. */
bool copy_out_snapshot(Inside *inside, bool (*may_go_on)(void *data), void *data);
