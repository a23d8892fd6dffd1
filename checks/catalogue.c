#include "checks/catalogue.h"

extern const CheckFamily family_secrets, family_lint, family_risky, family_change, family_shortcuts,
    family_dependencies, family_tests, family_sandbox_events, family_ci, family_setup;

static const CheckFamily *const families[] = {
    &family_secrets,      &family_lint,  &family_risky,          &family_change, &family_shortcuts,
    &family_dependencies, &family_tests, &family_sandbox_events, &family_ci,     &family_setup,
};

const RuleSet *catalogue_rules(void)
{
    static RuleSet *rules;
    if (g_once_init_enter(&rules)) {
        RuleSet *all = g_ptr_array_new();
        for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
            if (families[i]->add_rules != NULL)
                families[i]->add_rules(all);
        }
        rule_set_add(all, &rule_incomplete, 1);
        g_once_init_leave(&rules, all);
    }
    return rules;
}

const Check *catalogue_find_check(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        for (const Check *const *check = families[i]->checks; check && *check; check++) {
            if (text_equal((*check)->name, name))
                return *check;
        }
    }
    return NULL;
}
