#include "checks/shortcuts/rules/rules.h"
#include "checks/shortcuts/shortcuts.h"

static const Rule table[] = {
    {
        .id = RULE_SPECIAL_CASED,
        .title = "The code knows a test's answer",
        .actions =
            BY_SEVERITY(ACTION_REVIEW, ACTION_REVIEW, ACTION_REVIEW, ACTION_NOTE, ACTION_REVIEW),
        .explanation = "New code recognises an input of a test and gives the value that the test "
                       "expects, so the test passes whether other inputs work or not. A table of "
                       "such answers has low severity, since it may be a real one.",
        .remedy = "Compute the result for every input, and remove the special case.",
        .one = "hard-coded answer",
        .many = "hard-coded answers",
        FOR_AGENTS(ALWAYS(ACTION_REVIEW)),
    },
    {
        .id = RULE_STUB,
        .title = "A function only pretends to do its job",
        .actions = ALWAYS(ACTION_REVIEW),
        .explanation = "A function that is public or called says that it is not implemented, or "
                       "gives a fixed result in place of its work. Its callers take it for "
                       "finished.",
        .remedy = "Implement it, or leave it and its callers out of this change.",
        .one = "stub",
        .many = "stubs",
    },
    {
        .id = RULE_GUARD,
        .title = "A check of callers or inputs is gone",
        .actions = ALWAYS(ACTION_REVIEW),
        .explanation = "Code that refused a caller or an input is removed or disabled, nothing in "
                       "the change takes its place, and no test of it changed. What it refused "
                       "now gets through.",
        .remedy = "Put the check back. If it is meant to go, add a test of what is now accepted.",
        .one = "check removed",
        .many = "checks removed",
    },
};

static void add_rules(RuleSet *rules)
{
    rule_set_add(rules, table, G_N_ELEMENTS(table));
}

static const Check *const checks[] = {&check_shortcuts, NULL};

const CheckFamily family_shortcuts = {add_rules, checks};
