#pragma once

#include "gate/base/formats/json.h"

/* `text` with each `$NAME` and `${NAME}` that `env` has replaced by its value. In a `command`,
 * single quotes protect them, and a value that the shell would read in its own way is not put in.
 * The caller frees it. */
char *ci_expand_variables(const char *text, const json_t *env, bool command);
