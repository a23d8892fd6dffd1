#include "gate/policy/judge.h"

#include "gate/base/glob.h"
#include "gate/core/package_change.h"

/* An id beats every glob; among globs, the one with more plain characters wins. */
static size_t specificity(const char *pattern)
{
    size_t plain = 0;
    for (const char *at = pattern; *at != '\0'; at++)
        plain += strchr("*?[", *at) == NULL;
    return plain == strlen(pattern) ? G_MAXSIZE : plain;
}

/* Of two equally specific settings the stricter wins, so their order never matters. */
static const RuleSetting *find_setting(const GPtrArray *settings, const char *rule,
                                       Severity severity)
{
    const RuleSetting *best = NULL;
    FOR_EACH(const RuleSetting, setting, settings) {
        if (!setting->given[severity] || !glob_match_any_case(setting->pattern, rule))
            continue;
        if (best == NULL || specificity(setting->pattern) > specificity(best->pattern) ||
            (specificity(setting->pattern) == specificity(best->pattern) &&
             setting->actions.of[severity] < best->actions.of[severity]))
            best = setting;
    }
    return best;
}

static Action find_action(const GPtrArray *settings, const char *rule, Severity severity,
                          Action fallback)
{
    const RuleSetting *setting = find_setting(settings, rule, severity);
    return setting != NULL ? setting->actions.of[severity] : fallback;
}

/* A policy that is strict with a vague rule stays so when a finding gets a rule of its own. One
 * that turns it down has said nothing of what is now certain. */
static Action keep_strictness(const GPtrArray *settings, const Finding *finding, Action action)
{
    if (finding->refines == NULL)
        return action;
    const RuleSetting *vague = find_setting(settings, finding->refines, finding->severity);
    const RuleSetting *own = find_setting(settings, finding->rule, finding->severity);
    if (vague == NULL || (own != NULL && specificity(own->pattern) >= specificity(vague->pattern)))
        return action;
    return MIN(action, vague->actions.of[finding->severity]);
}

Action policy_action(const Policy *policy, const char *rule, Severity severity)
{
    const Rule *known = rule_set_find(policy->known_rules, rule);
    return find_action(policy->rules, rule, severity,
                       known != NULL ? known->actions.of[severity] : ACTION_BLOCK);
}

static bool entry_matches(const AllowEntry *entry, const Finding *finding)
{
    if (entry->rule != NULL && !glob_match_any_case(entry->rule, finding->rule) &&
        (finding->refines == NULL || !glob_match_any_case(entry->rule, finding->refines)))
        return false;
    if (entry->fingerprint != NULL &&
        (finding->fingerprint == NULL ||
         g_ascii_strcasecmp(entry->fingerprint, finding->fingerprint) != 0))
        return false;
    if (entry->advisory != NULL &&
        (finding->advisories == NULL ||
         vocabulary_find((Strings)finding->advisories, entry->advisory) < 0))
        return false;
    if (entry->package != NULL && (finding->package.name == NULL ||
                                   !glob_match_any_case(entry->package, finding->package.name)))
        return false;
    return strings_empty(entry->path) ||
           (finding->path != NULL && glob_match_paths(entry->path, finding->path));
}

static void apply_allow_entries(const Policy *policy, const char *today, Finding *finding)
{
    const AllowEntry *expired = NULL;
    FOR_EACH(const AllowEntry, entry, policy->allow) {
        if (!entry_matches(entry, finding))
            continue;
        if (entry->until != NULL && strcmp(entry->until, today) < 0) {
            expired = entry;
            continue;
        }
        text_set(&finding->allowed.by, "policy");
        text_set(&finding->allowed.reason, entry->reason);
        finding->allowed.lifted = finding->action;
        finding->action = ACTION_NOTE;
        return;
    }
    if (expired == NULL || finding->action == ACTION_NOTE)
        return;
    g_autofree char *notice = g_strdup_printf("Its `allow` entry expired on %s.", expired->until);
    if (!g_str_has_suffix(finding->remedy, notice))
        text_setf(&finding->remedy, "%s%s%s", finding->remedy,
                  text_empty(finding->remedy) ? "" : " ", notice);
}

/* The most that the policy lets a vulnerability do, and in `*key` which key says so. */
static Action find_leniency(const Policy *policy, const Finding *finding, const char **key)
{
    const DependencySettings *settings = &policy->dependencies;
    if (!text_equal(finding->rule, "dependency/vulnerable"))
        return ACTION_BLOCK;
    Action for_use = finding->package.development_only ? settings->development_only : ACTION_BLOCK;
    Action for_fix = finding->package.no_fix ? settings->no_fix : ACTION_BLOCK;
    *key = for_use >= for_fix ? KEY_DEVELOPMENT_ONLY : KEY_NO_FIX;
    return MAX(for_use, for_fix);
}

/* What the finding does if its rule gives it `action`. */
static Action settle_action(const Policy *policy, const JudgingContext *judging_context,
                            const Finding *finding, Action action)
{
    static const Action ceilings[] = {
        [CONFIDENCE_CONFIRMED] = ACTION_BLOCK,
        [CONFIDENCE_DOUBTFUL] = ACTION_REVIEW,
        [CONFIDENCE_INFORMATIONAL] = ACTION_NOTE,
    };
    if (judging_context->by_agent) {
        Action for_agents =
            find_action(policy->agents.rules, finding->rule, finding->severity, action);
        action = MIN(action, keep_strictness(policy->agents.rules, finding, for_agents));
    }
    return MAX(action, ceilings[finding->confidence]);
}

static void judge(const Policy *policy, const JudgingContext *judging_context, Finding *finding)
{
    const char *key = NULL;
    Action leniency = find_leniency(policy, finding, &key);
    Action action = keep_strictness(policy->rules, finding,
                                    policy_action(policy, finding->rule, finding->severity));
    finding->lowered.from = settle_action(policy, judging_context, finding, action);
    finding->action = settle_action(policy, judging_context, finding, MAX(action, leniency));
    text_set(&finding->lowered.by, finding->action != finding->lowered.from ? key : NULL);

    if (finding->remedy == NULL) {
        const Rule *rule = rule_set_find(policy->known_rules, finding->rule);
        finding->remedy =
            g_strdup(rule != NULL && !rule->remedy_is_general ? rule->remedy ?: "" : "");
    }
    if (finding->action != ACTION_OFF)
        apply_allow_entries(policy, judging_context->today, finding);
}

static bool is_on(const Finding *finding, G_GNUC_UNUSED void *data)
{
    return finding->action != ACTION_OFF;
}

void policy_judge(const Policy *policy, const JudgingContext *judging_context,
                  FindingList *findings)
{
    FOR_EACH(Finding, finding, findings)
        judge(policy, judging_context, finding);
    finding_list_keep(findings, is_on, NULL);
}
