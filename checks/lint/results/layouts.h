/* The findings of a formatter. */
#pragma once

#include "checks/lint/results/comparison.h"

/* Whether it rewrote any changed file on the head. */
bool layouts_differ(const LintComparison *comparison);
void layouts_compare(LintComparison *comparison);
