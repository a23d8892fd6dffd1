/* Line differences. Attributes play no part, so a change cannot hide lines by calling them binary.
 */
#pragma once

#include "gate/base/blob.h"
#include "gate/base/error.h"

/* Lines count from 1. With a count of 0, the start is the line that follows the gap. */
typedef struct {
    unsigned old_start, old_count, new_start, new_count;
} Hunk;

/* A GArray of Hunk, in order and without context. */
typedef GArray Hunks;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hunks, g_array_unref)

Hunks *hunks_between(const Blob *before, const Blob *after, GError **error);

/* Whether any of the new lines `first` to `last` was added or changed. */
bool hunks_add_lines(const Hunks *hunks, unsigned first, unsigned last);
/* Where an old line is now, or 0 if it was changed or removed. */
unsigned hunks_follow_line(const Hunks *hunks, unsigned old_line);
/* The number, from 1, of the hunk that holds an old or a new line; 0 if none does. */
unsigned hunks_find(const Hunks *hunks, unsigned line, bool old_side);
