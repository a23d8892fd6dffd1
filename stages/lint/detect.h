#pragma once

#include "stages/engine/detected_tools.h"

/* The base's linters, as DetectedTool. The caller frees the array. */
GPtrArray *lint_detect_tools(Run *run, GError **error);
