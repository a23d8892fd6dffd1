#include "gate/base/error.h"

#include <errno.h>

GQuark gate_error_quark(void)
{
    return g_quark_from_static_string("gate");
}

void error_set_errno(GError **error, const char *format, ...)
{
    int cause = errno;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *attempt = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GateError code = cause == ENOENT ? GATE_ERROR_NOT_FOUND : GATE_ERROR_SYSTEM;
    g_set_error(error, GATE_ERROR, code, "%s: %s", attempt, g_strerror(cause));
}
