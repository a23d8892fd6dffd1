#pragma once

#include "checks/tests/detect/suites.h"

/* The units most likely to fail because of the change, the best first: an array of
 * {unit, reason, edited}. It has every edited unit, and others up to a quarter of `unit_count`. */
json_t *ranking_choose(const FoundSuite *suite, const Project *head, const Change *change,
                       size_t unit_count);
