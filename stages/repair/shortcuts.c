/* The findings that show a check being got round. No action of the policy makes one a repair. */
#include "gate/core/conclusion.h"
#include "gate/policy/judge.h"
#include "stages/engine/pipeline.h"
#include "stages/repair/candidate.h"

static const char *const shortcut_rules[] = {
    "test/weakened",
    "test/removed",
    "test/no-report",
    "test/special-cased",
    "test/hollow",
    "risky/test-aware",
    "risky/swallowed-error",
    "change/checks-config",
    "change/suppression",
    "change/stub",
    "change/guard",
    "change/api",
    "change/unresolved",
    "change/agent-instructions",
    NULL,
};

static bool is_shortcut(const Policy *policy, const Finding *finding)
{
    if (!text_equal(finding->rule, "change/api"))
        return strings_contain(shortcut_rules, finding->rule);
    /* By default it is only a note where nothing uses the old name any more. */
    const Rule *rule = rule_set_find(policy->known_rules, finding->rule);
    return finding->confidence != CONFIDENCE_INFORMATIONAL &&
           rule->actions.of[finding->severity] != ACTION_NOTE;
}

/* The policy's `rules`, and a note for each shortcut that they turn off. */
static GPtrArray *list_revealing_settings(const Policy *policy, RuleSetting *notes)
{
    GPtrArray *settings = g_ptr_array_new();
    FOR_EACH(RuleSetting, setting, policy->rules)
        g_ptr_array_add(settings, setting);
    for (size_t i = 0; shortcut_rules[i] != NULL; i++) {
        notes[i] = (RuleSetting){shortcut_rules[i], ALWAYS(ACTION_NOTE)};
        for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
            notes[i].given[severity] =
                policy_action(policy, shortcut_rules[i], severity) == ACTION_OFF;
        g_ptr_array_add(settings, &notes[i]);
    }
    return settings;
}

static bool is_wanted(const Finding *finding, void *policy)
{
    return finding->action != ACTION_NOTE || !strings_contain(shortcut_rules, finding->rule) ||
           policy_action(policy, finding->rule, finding->severity) != ACTION_OFF;
}

bool shortcuts_collect(RepairCandidate *candidate, GError **error)
{
    Run *run = candidate->run;
    const Policy *policy = run->policy;
    RuleSetting notes[G_N_ELEMENTS(shortcut_rules)];
    g_autoptr(GPtrArray) settings = list_revealing_settings(policy, notes);
    candidate->revealing = *policy;
    candidate->revealing.rules = settings;
    run->policy = &candidate->revealing;
    bool judged = pipeline_run(run, error);
    candidate->revealing.rules = policy->rules;
    run->policy = policy;

    candidate->shortcuts = finding_list_new();
    FOR_EACH(const Finding, finding, run->report->findings) {
        if (is_shortcut(policy, finding))
            finding_add(candidate->shortcuts, finding->rule, finding->severity, "%s",
                        finding->message)
                ->fingerprint = g_strdup(finding->fingerprint);
    }
    finding_list_keep(run->report->findings, is_wanted, (void *)policy);
    report_conclude(run->report, policy->known_rules);
    return judged;
}

static bool has_shortcut(const RepairCandidate *candidate, const Finding *wanted)
{
    FOR_EACH(const Finding, finding, candidate->shortcuts) {
        if (text_equal(finding->fingerprint, wanted->fingerprint))
            return true;
    }
    return false;
}

const Finding *shortcuts_find_new(const RepairCandidate *first, const Attempt *attempt)
{
    FOR_EACH(const Finding, finding, attempt->after->shortcuts) {
        /* Mutants run only once the tests pass, so a fix can reveal the author's hollow test. */
        bool revealed = text_equal(finding->rule, "test/hollow") && !attempt->edits_tests &&
                        attempt->before->run->report->verdict == VERDICT_BLOCK;
        if (!revealed && !has_shortcut(first, finding) && !has_shortcut(attempt->before, finding))
            return finding;
    }
    return NULL;
}
