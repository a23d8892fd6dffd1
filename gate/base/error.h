#pragma once

#include <glib.h>
#include <stdbool.h>

#define GATE_ERROR gate_error_quark()

typedef enum {
    GATE_ERROR_INPUT,     /* a file, argument or answer is malformed */
    GATE_ERROR_NOT_FOUND, /* a file, revision or tool is absent */
    GATE_ERROR_LIMIT,     /* input is past a stated limit */
    GATE_ERROR_SYSTEM,    /* a system call or library failed */
    GATE_ERROR_NETWORK,   /* a server could not be reached, or failed */
    GATE_ERROR_DENIED,    /* we lack the right to do it */
    GATE_ERROR_EARLIER,   /* an earlier step failed, which has said why */
    GATE_ERROR_CANCELLED, /* a signal asked us to stop */
} GateError;

GQuark gate_error_quark(void);

/* Sets `error` to the message followed by the text for errno. */
void error_set_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets `error` to "path:line: " and the message, and remembers the line. Gives false. */
bool fail_at(GError **error, GateError code, const char *path, size_t line, const char *format, ...)
    G_GNUC_PRINTF(5, 6);
/* For a message that names its place in another way. Gives false. */
bool error_set_line(GError **error, size_t line);
/* The line of the input that a GATE_ERROR is about, or 0. */
unsigned error_line(const GError *error);

static inline bool error_result(void)
{
    return false;
}

/* Both set `error` and give false, so that a check reads `return fail(...)`. */
#define fail(error, code, ...) (g_set_error(error, GATE_ERROR, code, __VA_ARGS__), error_result())
#define fail_errno(error, ...) (error_set_errno(error, __VA_ARGS__), error_result())

/* The same for a function that returns a pointer. */
#define fail_null(error, code, ...) (g_set_error(error, GATE_ERROR, code, __VA_ARGS__), NULL)

/* Hands `*cause` on to the caller, and gives false. */
static inline bool fail_with(GError **error, GError **cause)
{
    g_propagate_error(error, g_steal_pointer(cause));
    return false;
}

/* In a function whose last named parameter is `format`: the text, which the caller frees. */
#define FORMATTED(format)                                                                          \
    ({                                                                                             \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        char *formatted = g_strdup_vprintf(format, arguments);                                     \
        va_end(arguments);                                                                         \
        formatted;                                                                                 \
    })

static inline bool error_is(const GError *error, GateError code)
{
    return g_error_matches(error, GATE_ERROR, code);
}
