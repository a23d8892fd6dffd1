#pragma once

#include "checks/check.h"

/* Raises `change/submodule` for each submodule that is added or that moves to another URL. */
void submodules_report(const CheckInput *input, FindingList *findings);
