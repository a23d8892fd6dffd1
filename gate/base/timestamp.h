#pragma once

#include <glib.h>

/* Microseconds since 1970 for an ISO 8601 time, in UTC unless it names a zone. 0 for any other
 * text, or for NULL. */
gint64 timestamp_parse(const char *text);
