/* Python says what went wrong after its frames, where others say it before. */
#pragma once

#include <glib.h>

/* From the `lines` of the first traceback, plain or as pytest prints it: the project's innermost
 * statement in `*statement`, which the caller frees, and as the result the exception and what
 * follows. NULL if there is no traceback. The caller frees the array, which owns its strings. */
GPtrArray *traceback_reduce(const GPtrArray *lines, char **statement);
