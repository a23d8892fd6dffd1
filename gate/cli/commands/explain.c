#include "checks/catalogue.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/cli/output.h"

enum { WRAP_COLUMN = 80 };

/* "review", or "critical, high: block; other: review". */
static char *describe_actions(const ActionMap *map)
{
    const Action *actions = map->of;
    GString *text = g_string_new(NULL);
    for (Severity severity = 0; severity < SEVERITY_UNKNOWN; severity++) {
        if (actions[severity] == actions[SEVERITY_UNKNOWN])
            continue;
        g_string_append(text, severity_names[severity]);
        if (actions[severity + 1] == actions[severity])
            g_string_append(text, ", ");
        else
            g_string_append_printf(text, ": %s; ", action_names[actions[severity]]);
    }
    g_string_append_printf(text, "%s%s", text->len > 0 ? "other: " : "",
                           action_names[actions[SEVERITY_UNKNOWN]]);
    return g_string_free(text, FALSE);
}

static char *describe_for_agents(const Rule *rule)
{
    return describe_actions(rule->for_agents ?: &rule->actions);
}

static void append_wrapped(GString *out, const char *heading, const char *text)
{
    g_string_append_printf(out, "%s\n ", heading);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    size_t column = 1;
    FOR_EACH_STRING(word, words) {
        if (column + 1 + strlen(word) > WRAP_COLUMN) {
            g_string_append(out, "\n ");
            column = 1;
        }
        g_string_append_printf(out, " %s", word);
        column += 1 + strlen(word);
    }
    g_string_append_c(out, '\n');
}

static char *explain_rule(const Rule *rule, const char *id)
{
    g_autofree char *usual = describe_actions(&rule->actions);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s: %s\nDefault: %s\n", id, rule->title, usual);
    g_autofree char *for_agents = describe_for_agents(rule);
    if (!text_equal(for_agents, usual))
        g_string_append_printf(out, "For an AI author: %s\n", for_agents);
    if (rule->cwe != 0)
        g_string_append_printf(out, "Weakness: CWE-%u\n", rule->cwe);
    append_wrapped(out, "\nWhy", rule->explanation);
    if (!text_empty(rule->remedy))
        append_wrapped(out, "\nHow to fix it", rule->remedy);
    g_string_append_printf(out,
                           "\nHow to allow it, in .gate.yml on the base branch\n"
                           "  allow:\n"
                           "    - rule: %s\n"
                           "      path: src/example/**   # or `fingerprint`, for one finding\n"
                           "      reason: why it is acceptable\n"
                           "  rules:\n"
                           "    %s: note   # or this, for every finding of the rule\n",
                           id, id);
    return g_string_free(out, FALSE);
}

static json_t *rule_to_json(const Rule *rule)
{
    g_autofree char *usual = describe_actions(&rule->actions);
    json_t *json =
        json_pack("{s:s,s:s,s:s,s:s,s:s}", "id", rule->id, "title", rule->title, "default", usual,
                  "explanation", rule->explanation, "remedy", rule->remedy);
    g_autofree char *for_agents = describe_for_agents(rule);
    json_put_text(json, "for_agents", for_agents);
    if (rule->cwe != 0)
        json_put_int(json, "cwe", rule->cwe);
    return json;
}

static char *list_rules(const RuleSet *rules, OutputFormat format)
{
    g_autoptr(json_t) json = json_array();
    g_autoptr(GString) out = g_string_new(NULL);
    FOR_EACH(const Rule, rule, rules) {
        g_autofree char *usual = describe_actions(&rule->actions);
        g_autofree char *for_agents = describe_for_agents(rule);
        g_string_append_printf(out, "%-30s %s (%s)", rule->id, rule->title, usual);
        if (!text_equal(for_agents, usual))
            g_string_append_printf(out, " (AI author: %s)", for_agents);
        g_string_append_c(out, '\n');
        json_array_append_new(json, rule_to_json(rule));
    }
    return format == FORMAT_JSON ? json_format(json) : g_strdup(out->str);
}

static const struct {
    const char *name, *about;
} families[] = {
    {"test", "what the tests show, and how well they hold the change"},
    {"lint", "new findings of the project's own linters and formatters"},
    {"risky", "risky code on changed lines"},
    {"change", "edits that a person should see"},
    {"dependency", "the packages that a change brings in"},
    {"sandbox", "what the change's code attempts as it runs"},
    {"gate", "checks that could not finish"},
};

static GPtrArray *ids_of_family(const char *name)
{
    GPtrArray *ids = g_ptr_array_new();
    g_autofree char *prefix = g_strconcat(name, "/", NULL);
    FOR_EACH(const Rule, rule, catalogue_rules()) {
        if (g_str_has_prefix(rule->id, prefix) && !g_str_has_suffix(rule->id, "*"))
            g_ptr_array_add(ids, (char *)rule->id);
    }
    return ids;
}

static char *describe_families(void)
{
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        g_autoptr(GPtrArray) ids = ids_of_family(families[i].name);
        g_autofree char *heading = g_strdup_printf("%s: %s", families[i].name, families[i].about);
        g_autofree char *all = list_join(ids, " ");
        append_wrapped(out, heading, all);
    }
    g_autoptr(GPtrArray) formats = ids_of_family("secret");
    g_string_append_printf(
        out,
        "secret/*: %u credential formats, which `gate explain secret` lists\n\n"
        "`gate explain RULE` says why a rule exists, and how to fix or allow it.\n"
        "`gate explain FAMILY` lists what each of its rules finds, and its "
        "default.\n",
        formats->len);
    return g_string_free(out, FALSE);
}

/* The rules that a word names: an id, a glob or a family. */
static RuleSet *select_rules(const char *word, GError **error)
{
    g_autoptr(GPtrArray) selected = g_ptr_array_new();
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    g_autofree char *family = g_strconcat(word, "/*", NULL);
    FOR_EACH(Rule, rule, catalogue_rules()) {
        g_strv_builder_add(ids, rule->id);
        if (glob_match_any_case(word, rule->id) || glob_match_any_case(family, rule->id))
            g_ptr_array_add(selected, rule);
    }
    if (selected->len > 0)
        return g_steal_pointer(&selected);
    g_auto(GStrv) known = g_strv_builder_end(ids);
    const Rule *standing_in = rule_set_find(catalogue_rules(), word);
    const char *nearest = text_nearest(word, (Strings)known);
    /* Far from every built-in id, it is one that a policy named. */
    if (standing_in != NULL && schema_check_name(path_name(word), NULL) &&
        text_distance(word, nearest) > 2) {
        rule_set_add(selected, standing_in, 1);
        return g_steal_pointer(&selected);
    }
    return fail_null(error, GATE_ERROR_INPUT,
                     "unknown rule `%s`; did you mean `%s`? (`gate explain` lists them)", word,
                     nearest);
}

static int run(const Subcommand *self, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    if (!options_parse(&options, self, OPTIONS_DATA_FORMAT, NULL, argv, error))
        return EXIT_NO_VERDICT;
    if (options.arguments[0] == NULL && options.format == FORMAT_TEXT) {
        g_autofree char *overview = describe_families();
        return output_text(overview, error) ? EXIT_PASS : EXIT_NO_VERDICT;
    }
    const char *word = options.arguments[0] != NULL ? options.arguments[0] : "*";
    g_autoptr(GPtrArray) rules = select_rules(word, error);
    if (rules == NULL)
        return EXIT_NO_VERDICT;
    const Rule *first = rules->pdata[0];
    g_autofree char *text =
        rules->len == 1 && options.format == FORMAT_TEXT
            ? explain_rule(first, g_str_has_suffix(first->id, "*") ? word : first->id)
            : list_rules(rules, options.format);
    return output_text(text, error) ? EXIT_PASS : EXIT_NO_VERDICT;
}

const Subcommand command_explain = {
    .name = "explain",
    .arguments = "[RULE|FAMILY]",
    .summary = "Say why a rule exists, and how to fix or allow a finding",
    .examples = "  gate explain\n"
                "  gate explain test/weakened\n"
                "  gate explain secret\n"
                "  gate explain risky --format json\n",
    .run = run,
};
