/* Which failures have one cause, and which are only alike. */
#pragma once

#include "checks/tests/results/failure.h"

/* Sets the failure's `origin` from its whole text, once its cause and place are known. */
void origin_find(const TestCase *test, const FailureContext *context, const char *text);
