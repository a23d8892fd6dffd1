#include "checks/lint/linters/linter.h"
#include "checks/lint/linters/rule.h"
#include "checks/lint/results/compare.h"
#include "checks/lint/results/mismatch.h"

static const Rule custom_rule = LINT_RULE("*", "a linter that the policy names");

static void add_rules(RuleSet *rules)
{
    FOR_EACH_LINTER(linter)
    rule_set_add(rules, &linter->rule, 1);
    rule_set_add(rules, &custom_rule, 1);
}

const CheckFamily family_lint = {
    add_rules, (const Check *const[]){&check_lint_compare, &check_lint_mismatch, NULL}};
