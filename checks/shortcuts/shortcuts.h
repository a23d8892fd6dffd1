/* Code that makes a change look finished when it is not: answers to the tests' own inputs, stubs,
 * and checks that are taken out. */
#pragma once

#include "checks/check.h"

extern const Check check_shortcuts;
