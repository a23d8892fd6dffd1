#pragma once

#include <glib.h>

/* The index of the first of `lines` from `index` on that has the pattern, or else their number. */
size_t lines_find(const GPtrArray *lines, size_t index, const GRegex *pattern);
