#pragma once

#include <glib.h>

/* Milliseconds, by a clock that is never set back. */
static inline gint64 clock_ms(void)
{
    return g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
}
