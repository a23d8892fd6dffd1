/* What a finding does. These are pure functions: no clock, file or network. */
#pragma once

#include "gate/core/finding.h"
#include "gate/policy/policy.h"

typedef struct {
    const char *today; /* YYYY-MM-DD, UTC */
    bool by_agent;
} JudgingContext;

/* What the policy gives a rule at a severity: its most specific setting, else the default. */
Action policy_action(const Policy *policy, const char *rule, Severity severity);

/* Sets each finding's action, allowance and default remedy, and drops those that are off. Judging
 * twice changes nothing. verdict_of then gives the verdict. */
void policy_judge(const Policy *policy, const JudgingContext *judging_context,
                  FindingList *findings);
