#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/policy/judge.h"
#include "gate/policy/reader.h"

/* A linter's rule is named after it, and its name is given or is some word of its command. */
static void add_linter_ids(GStrvBuilder *ids, const LintCommand *linter)
{
    g_auto(GStrv) words =
        g_strsplit_set(linter->name != NULL ? linter->name : linter->run, " \t\n", -1);
    FOR_EACH_STRING(word, words) {
        const char *name = path_name(word);
        if (!schema_check_name(name, NULL))
            continue;
        g_autofree char *id = g_strconcat("lint/", name, NULL);
        g_autofree char *stem = g_strndup(id, strcspn(id, "."));
        g_strv_builder_add_many(ids, id, stem, NULL);
    }
}

static GStrv list_rule_ids(const Policy *policy)
{
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    FOR_EACH(const Rule, rule, policy->known_rules)
        g_strv_builder_add(ids, rule->id);
    FOR_EACH(const LintCommand, linter, policy->lint)
        add_linter_ids(ids, linter);
    FOR_EACH(const SecretPattern, pattern, policy->secrets.patterns) {
        g_autofree char *id = g_strconcat("secret/", pattern->name, NULL);
        g_strv_builder_add(ids, id);
    }
    return g_strv_builder_end(ids);
}

bool check_rule_pattern(const Policy *policy, const YamlNode *node, GError **error)
{
    g_auto(GStrv) ids = list_rule_ids(policy);
    FOR_EACH_STRING(id, ids) {
        if (glob_match_any_case(node->text, id))
            return true;
    }
    return refuse(policy, node, error,
                  "unknown rule `%s`; did you mean `%s`? (`gate explain` lists the rules)",
                  node->text, text_nearest(node->text, (Strings)ids));
}

static bool read_severity_map(const Policy *policy, const YamlNode *node, RuleSetting *setting,
                              GError **error)
{
    /* Indexed by Severity, with one more for those that are not named. */
    static const char *const keys[] = {"critical", "high",  "medium", "low",
                                       "unknown",  "other", NULL};
    for (size_t i = 0; i < node->keys->len; i++) {
        int key = read_choice(policy, node->keys->pdata[i], "severity", keys, error);
        int action =
            key < 0 ? -1
                    : read_choice(policy, node->items->pdata[i], "action", action_names, error);
        if (action < 0)
            return false;
        for (int severity = 0; severity < SEVERITY_COUNT; severity++) {
            if (severity == key || (key == SEVERITY_COUNT && !setting->given[severity])) {
                setting->actions.of[severity] = action;
                setting->given[severity] = true;
            }
        }
    }
    return true;
}

static bool read_setting(const Policy *policy, const YamlNode *node, RuleSetting *setting,
                         GError **error)
{
    if (node->kind == YAML_MAP)
        return read_severity_map(policy, node, setting, error);
    int action = read_choice(policy, node, "action", action_names, error);
    for (int severity = 0; action >= 0 && severity < SEVERITY_COUNT; severity++) {
        setting->actions.of[severity] = action;
        setting->given[severity] = true;
    }
    return action >= 0;
}

/* True if the setting is weaker than the policy somewhere, and stricter nowhere. */
static bool only_loosens(const Policy *policy, const RuleSetting *setting)
{
    bool loosens = false;
    g_auto(GStrv) ids = list_rule_ids(policy);
    FOR_EACH_STRING(id, ids) {
        for (Severity severity = 0; severity < SEVERITY_COUNT; severity++) {
            if (!setting->given[severity] || !glob_match_any_case(setting->pattern, id))
                continue;
            Action usual = policy_action(policy, id, severity);
            if (setting->actions.of[severity] < usual)
                return false;
            loosens |= setting->actions.of[severity] > usual;
        }
    }
    return loosens;
}

bool read_rules(Policy *policy, const YamlNode *node, bool only_stricter, GPtrArray **rules,
                GError **error)
{
    if (node->kind != YAML_MAP)
        return refuse(policy, node, error, "expected pairs such as `risky/eval: block` here");
    *rules = policy_new_list(policy);
    for (size_t i = 0; i < node->keys->len; i++) {
        const YamlNode *key = node->keys->pdata[i];
        RuleSetting *setting = policy_keep(policy, g_new0(RuleSetting, 1));
        setting->pattern = policy_keep(policy, g_ascii_strdown(key->text, -1));
        if (!check_rule_pattern(policy, key, error) ||
            !read_setting(policy, node->items->pdata[i], setting, error))
            return false;
        if (only_stricter && only_loosens(policy, setting))
            return refuse(policy, key, error,
                          "`agents` may only tighten, and this is weaker than what `%s` does for "
                          "everyone; remove it, or move it to the top-level `rules`",
                          key->text);
        g_ptr_array_add(*rules, setting);
    }
    return true;
}
