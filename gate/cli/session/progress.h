/* Progress on standard error: a live line for each running stage on a terminal, and otherwise a
 * plain line for each thing that takes time. */
#pragma once

#include "stages/engine/run.h"

typedef struct Progress Progress;

Progress *progress_new(void);
RunObserver progress_observer(Progress *progress);
void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)
