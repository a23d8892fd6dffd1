#pragma once

#include "checks/check.h"

/* Gives the fact `digest`, which a clean merge or rebase keeps and any edit changes. */
extern const Check check_own_diff;
