#pragma once

#include "checks/check.h"

/* Finds the risky code that a change adds. Its facts carry `files`, the number that it checked,
 * `read`, a map of those that it finished, and `exempt`, the paths that it left out as generated or
 * vendored. */
extern const Check check_risky;
