#pragma once

#include "stages/tests/classify/classify.h"
#include "stages/tests/run/suite.h"

/* Raises `gate/incomplete` with the reason for the doubt, once for all failures that share it.
 * It is `test/unavailable` if the change can do without the suite. */
void inconclusive_report(Suite *suite, const Decision *decision);
