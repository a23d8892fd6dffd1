/* Which changes declare an AI author, and which rules are stricter for them. */
#pragma once

#include "gate/policy/policy.h"

typedef struct {
    const char *branch;
    Strings labels, trailers, authors;
} Authorship;

/* What declares an AI author, such as "label `ai`". NULL if nothing does, or if no rule would be
 * stricter for it. The caller frees it. */
char *policy_find_agent(const Policy *policy, const Authorship *authorship);

/* Adds the rules' own defaults for AI authors to `agents.rules`, wherever the policy is silent. */
void policy_add_agent_defaults(Policy *policy);
