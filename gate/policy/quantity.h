/* Sizes and durations as people write them: "4G", "1.5 GiB", "90s", "1h30m". */
#pragma once

#include "gate/base/error.h"

bool quantity_parse_size(const char *text, guint64 *bytes, GError **error);
bool quantity_parse_duration(const char *text, guint64 *milliseconds, GError **error);

/* In the largest unit that loses nothing. The caller frees it. */
char *quantity_format_size(guint64 bytes);
char *quantity_format_duration(guint64 milliseconds);
