#pragma once

#include "stages/engine/detected_tools.h"

/* The base's test suites, as DetectedTool. The caller frees the array. */
GPtrArray *tests_detect_tools(Run *run, GError **error);
