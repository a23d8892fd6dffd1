#pragma once

#include "checks/check.h"
#include "checks/secrets/history/leaks.h"

enum { SECRETS_FINDING_LIMIT = 10000 };

/* Turns leaks into findings, none of which holds a value. Returns how many places it reported. */
size_t report_leaks(Leaks *leaks, const CheckInput *input, FindingList *findings);
