#pragma once

#include "gate/base/error.h"

/* Confines this process for good, as a worker: it may read files, compute and write to the
 * descriptors it has. It cannot change a file, use the network, start a program or look into
 * another process. Call it before any thread starts. */
bool confine_worker(GError **error);
