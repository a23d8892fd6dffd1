#include "gate/render/sarif.h"

/* Code scanning refuses a run with more. The worst come first, so they stay. */
enum { RESULT_LIMIT = 25000 };

static json_t *message_of(const char *text)
{
    return json_pack("{s:o}", "text", json_text(text != NULL ? text : ""));
}

/* Viewers read [text](URL) in a message as a link, and braces as placeholders. */
static json_t *untrusted_message_of(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '[' || *at == ']')
            g_string_append_c(escaped, '\\');
        if (*at == '{' || *at == '}')
            g_string_append_c(escaped, *at);
        g_string_append_c(escaped, *at);
    }
    return message_of(escaped->str);
}

static json_t *describe_rule(const char *id, const RuleSet *rules)
{
    json_t *json = json_pack("{s:o}", "id", json_text(id));
    const Rule *rule = rule_set_find(rules, id);
    if (rule == NULL)
        return json;
    json_object_set_new(json, "shortDescription", message_of(rule->title));
    json_object_set_new(json, "fullDescription", message_of(rule->explanation));
    json_object_set_new(json, "help", message_of(rule->remedy));
    if (rule->cwe != 0)
        json_object_set_new(json, "properties",
                            json_pack("{s:[so]}", "tags", "security",
                                      json_sprintf("external/cwe/cwe-%u", rule->cwe)));
    return json;
}

static json_t *locate(const Finding *finding)
{
    /* Code scanning refuses a result with no place, so one about the whole change gets the top. */
    g_autofree char *uri =
        g_uri_escape_string(finding->path != NULL ? finding->path : ".", "/", FALSE);
    return json_pack("[{s:{s:{s:s,s:s},s:{s:i}}}]", "physicalLocation", "artifactLocation", "uri",
                     uri, "uriBaseId", "%SRCROOT%", "region", "startLine",
                     (int)MAX(finding->line, 1));
}

static json_t *describe_result(const Finding *finding)
{
    static const char *const levels[] = {"error", "warning", "note"};
    g_autofree char *text = g_strchomp(g_strjoin("\n", finding->message, finding->remedy, NULL));
    json_t *json = json_pack(
        "{s:o,s:s,s:o,s:o,s:{s:o},s:{s:s,s:s,s:s}}", "ruleId", json_text(finding->rule), "level",
        levels[finding->action], "message", untrusted_message_of(text), "locations",
        locate(finding), "partialFingerprints", "gate/v1", json_text(finding->fingerprint),
        "properties", "action", action_names[finding->action], "severity",
        severity_names[finding->severity], "stage", stage_names[finding->stage]);
    if (finding->allowed.by != NULL) {
        json_t *suppression = json_pack("{s:s}", "kind", "external");
        json_put_text(suppression, "justification", finding->allowed.reason);
        json_object_set_new(json, "suppressions", json_pack("[o]", suppression));
    }
    return json;
}

char *render_sarif(const Report *report, const RuleSet *rules)
{
    json_t *described = json_array();
    json_t *results = json_array();
    g_autoptr(GTree) seen = string_map_new(NULL);
    bool complete = report->findings->len <= RESULT_LIMIT;
    for (size_t i = 0; i < MIN(report->findings->len, RESULT_LIMIT); i++) {
        const Finding *finding = report->findings->pdata[i];
        if (string_map_add(seen, finding->rule))
            json_array_append_new(described, describe_rule(finding->rule, rules));
        json_array_append_new(results, describe_result(finding));
    }
    FOR_EACH(const StageResult, stage, report->stages)
        complete &= stage->status != STATUS_ERROR;
    json_t *run = json_pack("{s:{s:{s:s,s:s,s:o}},s:[{s:b}],s:o,s:{s:s}}", "tool", "driver", "name",
                            "gate", "version", GATE_VERSION, "rules", described, "invocations",
                            "executionSuccessful", complete, "results", results, "properties",
                            "verdict", verdict_names[report->verdict]);
    g_autoptr(json_t) log =
        json_pack("{s:s,s:s,s:[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                  "version", "2.1.0", "runs", run);
    return json_format(log);
}
