#include "gate/base/error.h"

#include <errno.h>

typedef struct {
    unsigned line;
} GateErrorPrivate;

static void gate_error_private_copy(const GateErrorPrivate *from, GateErrorPrivate *to)
{
    *to = *from;
}

static void gate_error_private_clear(GateErrorPrivate *place)
{
    place->line = 0;
}

#define gate_error_private_init gate_error_private_clear
G_DEFINE_EXTENDED_ERROR(GateError, gate_error)

unsigned error_line(const GError *error)
{
    return error->domain == GATE_ERROR ? gate_error_get_private(error)->line : 0;
}

bool error_set_line(GError **error, size_t line)
{
    if (error != NULL)
        gate_error_get_private(*error)->line = line;
    return false;
}

bool fail_at(GError **error, GateError code, const char *path, size_t line, const char *format, ...)
{
    g_autofree char *problem = FORMATTED(format);
    fail(error, code, "%s:%zu: %s", path, line, problem);
    return error_set_line(error, line);
}

void error_set_errno(GError **error, const char *format, ...)
{
    int cause = errno;
    g_autofree char *attempt = FORMATTED(format);
    GateError code = cause == ENOENT ? GATE_ERROR_NOT_FOUND : GATE_ERROR_SYSTEM;
    g_set_error(error, GATE_ERROR, code, "%s: %s", attempt, g_strerror(cause));
}
