#include "gate/base/regex.h"

const GRegex *regex_once(GRegex **slot, const char *pattern)
{
    if (g_once_init_enter(slot)) {
        g_autoptr(GError) error = NULL;
        GRegex *regex = g_regex_new(pattern, G_REGEX_RAW, 0, &error);
        g_assert_no_error(error);
        g_once_init_leave(slot, regex);
    }
    return *slot;
}
