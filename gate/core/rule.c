#include "gate/core/rule.h"

const Rule rule_incomplete = {
    .id = RULE_INCOMPLETE,
    .title = "Something could not be checked",
    .actions = ALWAYS(ACTION_REVIEW),
    .explanation = "A check could not run, left input out, or cannot tell whose failure it saw. "
                   "What was not checked must not look like a pass.",
    .remedy = "The finding names what was left out and why. A reviewer can check that part and "
              "approve; an `allow` entry with its fingerprint or path accepts it for good.",
    .remedy_is_general = true,
    .one = "check could not finish",
    .many = "checks could not finish",
};

void rule_set_add(RuleSet *rules, const Rule *table, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(rules, (Rule *)&table[i]);
}

const Rule *rule_set_find(const RuleSet *rules, const char *id)
{
    const Rule *family = NULL;
    FOR_EACH(const Rule, rule, rules) {
        if (strcmp(rule->id, id) == 0)
            return rule;
        size_t stem = strlen(rule->id) - 1;
        if (rule->id[stem] == '*' && strncmp(rule->id, id, stem) == 0)
            family = rule;
    }
    return family;
}
