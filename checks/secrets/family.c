#include "checks/secrets/check.h"
#include "checks/secrets/formats/format.h"

enum { CWE_HARD_CODED_CREDENTIALS = 798, CWE_HARD_CODED_KEY = 321 };

static const Rule custom_rule = {
    .id = "secret/*",
    .title = "A credential in a format of the policy's own",
    .actions = BY_SEVERITY(ACTION_BLOCK, ACTION_BLOCK, ACTION_REVIEW, ACTION_NOTE, ACTION_REVIEW),
    .explanation = "A commit adds a credential. Whoever can read the repository can use it, and "
                   "it stays in the history after it is deleted.",
    .remedy = "Revoke it, take it out of the branch's commits, and read it from the environment "
              "or a vault. If it is not a credential, put `gate:allow REASON` on its line.",
    .one = "secret added",
    .many = "secrets added",
    .cwe = CWE_HARD_CODED_CREDENTIALS,
};

static Rule rule_of(const SecretFormat *format)
{
    Rule rule = custom_rule;
    rule.id = g_strconcat("secret/", format->id, NULL);
    rule.title = format->title;
    if (format->kind == SECRET_KEY)
        rule.cwe = CWE_HARD_CODED_KEY;
    if (text_equal(format->id, "generic") || text_equal(format->id, "password")) {
        rule.actions = (ActionMap)ALWAYS(ACTION_REVIEW);
        rule.explanation = "A commit gives a password or random-looking text to a name such as "
                           "`password` or `api_key`, or to a command. Only a person can tell "
                           "whether it opens anything.";
        rule.remedy = "If it is a credential, revoke it and read it from the environment or a "
                      "vault. If not, put `gate:allow REASON` on its line.";
        rule.one = "possible secret";
        rule.many = "possible secrets";
    }
    return rule;
}

static void add_rules(RuleSet *rules)
{
    static GArray *table;
    if (g_once_init_enter(&table)) {
        GArray *made = g_array_new(FALSE, FALSE, sizeof(Rule));
        for (size_t i = 0; i < secret_format_count; i++) {
            if (secret_formats[i].title == NULL)
                continue;
            Rule rule = rule_of(&secret_formats[i]);
            g_array_append_val(made, rule);
        }
        g_array_append_val(made, custom_rule);
        g_once_init_leave(&table, made);
    }
    rule_set_add(rules, (const Rule *)table->data, table->len);
}

const CheckFamily family_secrets = {add_rules, (const Check *const[]){&check_secrets, NULL}};
