#pragma once

#include "stages/tests/classify/classify.h"
#include "stages/tests/run/suite.h"

/* Raises `gate/incomplete` with the reason for the doubt, once for all failures that share it. */
void inconclusive_report(Suite *suite, const Decision *decision);
