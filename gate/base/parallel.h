#pragma once

#include <stddef.h>

/* Calls `job(index, data)` for each index below `count`, on at most `threads` threads of which the
 * caller's is one, and returns when all are done. Jobs start in order. */
void parallel_for(size_t count, unsigned threads, void (*job)(size_t index, void *data),
                  void *data);
