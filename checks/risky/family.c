#include "checks/risky/risky.h"
#include "checks/risky/rules.h"

static void add_rules(RuleSet *rules)
{
    rule_set_add(rules, risk_rules, RISK_COUNT);
}

static const Check *const checks[] = {&check_risky, NULL};

const CheckFamily family_risky = {add_rules, checks};
