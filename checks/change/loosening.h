/* Tells the edits to a tool's settings that cannot make it check less from the rest. What is not
 * known to be harmless is not. */
#pragma once

#include "gate/base/formats/json.h"

/* `before` and `after` are the settings in the file at `path`, or its selected parts. */
bool settings_may_loosen(const char *path, const json_t *before, const json_t *after);
