#include "gate/policy/agents.h"

#include "gate/base/glob.h"
#include "gate/base/regex.h"
#include "gate/policy/assistants.h"
#include "gate/policy/reader.h"

enum { SIGN_LIMIT = 160 };

static bool matches_any(Strings patterns, const char *value)
{
    FOR_EACH_STRING(pattern, patterns) {
        if (text_equal(pattern, value) || glob_match_any_case(pattern, value))
            return true;
    }
    return false;
}

static char *describe_sign(const char *what, const char *value)
{
    g_autofree char *clipped = text_clip(value, SIGN_LIMIT);
    return g_strdup_printf("%s `%s`", what, clipped);
}

static char *find_in_branch(const AgentMatch *match, const Authorship *authorship)
{
    if (authorship->branch == NULL)
        return NULL;
    /* `--head` may name it as a clone does. */
    g_autofree char *branch = regex_remove(
        REGEX("^(?:refs/heads/|(?:refs/)?remotes/[^/]++/|origin/|upstream/)"), authorship->branch);
    bool found = matches_any(match->branches, authorship->branch) ||
                 matches_any(match->branches, branch) ||
                 (match->builtin && assistant_named_branch(branch, authorship->authors));
    return found ? describe_sign("branch", branch) : NULL;
}

char *policy_find_agent(const Policy *policy, const Authorship *authorship)
{
    if (list_length(policy->agents.rules) == 0)
        return NULL;
    const AgentMatch *match = &policy->agents.match;
    const struct {
        const char *what;
        Strings patterns, values;
        bool (*is_known)(const char *value);
    } signs[] = {
        {"label", match->labels, authorship->labels},
        {"trailer", match->trailers, authorship->trailers, assistant_left_trailer},
        {"author", match->authors, authorship->authors, assistant_is_author},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        FOR_EACH_STRING(value, signs[i].values) {
            if (matches_any(signs[i].patterns, value) ||
                (match->builtin && signs[i].is_known != NULL && signs[i].is_known(value)))
                return describe_sign(signs[i].what, value);
        }
    }
    return find_in_branch(match, authorship);
}

static bool is_set(const GPtrArray *settings, const char *rule, Severity severity)
{
    FOR_EACH(const RuleSetting, setting, settings) {
        if (setting->given[severity] && glob_match_any_case(setting->pattern, rule))
            return true;
    }
    return false;
}

static RuleSetting *agent_setting_for(Policy *policy, const char *rule)
{
    FOR_EACH(RuleSetting, setting, policy->agents.rules) {
        if (text_equal(setting->pattern, rule))
            return setting;
    }
    if (policy->agents.rules == NULL)
        policy->agents.rules = policy_new_list(policy);
    RuleSetting *added = policy_keep(policy, g_new0(RuleSetting, 1));
    added->pattern = rule;
    g_ptr_array_add(policy->agents.rules, added);
    return added;
}

void policy_add_agent_defaults(Policy *policy)
{
    const AgentSettings *agents = &policy->agents;
    if (!agent_match_is_possible(&agents->match) ||
        (agents->rules != NULL && agents->rules->len == 0))
        return;
    FOR_EACH(const Rule, rule, policy->known_rules) {
        for (Severity severity = 0; rule->for_agents != NULL && severity < SEVERITY_COUNT;
             severity++) {
            if (is_set(policy->rules, rule->id, severity) ||
                is_set(agents->rules, rule->id, severity))
                continue;
            RuleSetting *setting = agent_setting_for(policy, rule->id);
            setting->actions.of[severity] = rule->for_agents->of[severity];
            setting->given[severity] = true;
        }
    }
}
