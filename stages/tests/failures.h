#pragma once

#include "stages/tests/classify.h"

/* Raises `test/broken`, `test/flaky`, `test/preexisting` or `gate/incomplete` for each failure of a
 * run on the head that has no finding yet. What BLAME_QUICKLY leaves open is deferred. */
bool failures_judge(const Trial *head, BlameDepth depth, GError **error);
