#pragma once

#include "checks/check.h"

/* Every rule of every family. */
const RuleSet *catalogue_rules(void);
const Check *catalogue_find_check(const char *name);
