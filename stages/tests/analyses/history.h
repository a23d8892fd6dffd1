/* Makes the runs that the classifier asks for. */
#pragma once

#include "stages/tests/classify/classify.h"
#include "stages/tests/run/suite.h"

/* A Decision for each TestCase of `failed`, which are `run`'s. Unless `is_final`, only what the
 * change surely caused is decided, and what is flaky. The caller frees the array. */
GPtrArray *classify_failures(Suite *suite, const TestRun *run, const GPtrArray *failed,
                             bool is_final, GError **error);
