#pragma once

#include "gate/git/view.h"

typedef void (*ReadJob)(void *item, View *view, const void *data);

/* Calls `job` for each of the items from `first` on, on all cores. Threads cannot share a view, so
 * each passes its own. */
void view_read_in_parallel(View *view, const GPtrArray *items, size_t first, ReadJob job,
                           const void *data);
