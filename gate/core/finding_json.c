#include "gate/core/finding.h"

static json_t *holder_of(json_t *json, const char *object)
{
    return object != NULL ? json_object_at(json, object) : json;
}

json_t *finding_to_json(const Finding *finding)
{
    json_t *json = json_object();
    json_put_text(json, "rule", finding->rule);
    json_put_text(json, "stage", stage_names[finding->stage]);
    json_put_text(json, "action", action_names[finding->action]);
    json_put_text(json, "severity", severity_names[finding->severity]);
    if (finding->confidence != CONFIDENCE_CONFIRMED)
        json_put_text(json, "confidence", confidence_names[finding->confidence]);
    for (const FindingText *text = finding_texts; text->key != NULL; text++) {
        if (*finding_text(finding, text) != NULL)
            json_put_text(holder_of(json, text->object), text->key, *finding_text(finding, text));
        if (text->offset == offsetof(Finding, path) && finding->line > 0)
            json_put_int(json, "line", finding->line);
    }
    if (finding->cause.line > 0)
        json_put_int(holder_of(json, "cause"), "line", finding->cause.line);
    if (finding->stands_for > 0)
        json_put_int(json, "stands_for", finding->stands_for);
    if (finding->excerpt_is_diff)
        json_put_bool(json, "excerpt_is_diff", true);
    if (finding->stage_not_run)
        json_put_bool(json, "stage_not_run", true);
    if (finding->in_patch)
        json_put_bool(json, "in_patch", true);
    if (finding->is_reproduced)
        json_put_bool(json, "reproduced", true);
    if (finding->inputs != NULL)
        json_object_set(json, "inputs", finding->inputs);
    json_put_strings(json, "advisories", (Strings)finding->advisories);
    if (finding->package.development_only)
        json_put_bool(holder_of(json, "package"), "development_only", true);
    if (finding->package.no_fix)
        json_put_bool(holder_of(json, "package"), "no_fix", true);
    if (finding->lowered.by != NULL)
        json_put_text(holder_of(json, "lowered"), "from", action_names[finding->lowered.from]);
    if (finding->allowed.by != NULL)
        json_put_text(holder_of(json, "allowed"), "lifted", action_names[finding->allowed.lifted]);
    return json;
}

static bool is_identifier(const char *text)
{
    static const char allowed[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._+-";
    return !text_empty(text) && strlen(text) <= 128 && text[strspn(text, allowed)] == '\0';
}

static void read_leniency(Finding *finding, const json_t *json)
{
    const json_t *package = json_object_get(json, "package");
    finding->package.development_only = json_get_bool(package, "development_only");
    finding->package.no_fix = json_get_bool(package, "no_fix");
    int from =
        vocabulary_find(action_names, json_get_text(json_object_get(json, "lowered"), "from"));
    finding->lowered.from = CLAMP(from, ACTION_BLOCK, ACTION_REVIEW);
}

bool finding_add_from_json(FindingList *list, const json_t *json, GError **error)
{
    const char *rule = json_get_text(json, "rule");
    const char *message = json_get_text(json, "message");
    const char *fingerprint = json_get_text(json, "fingerprint");
    int stage = vocabulary_find(stage_names, json_get_text(json, "stage"));
    int action = vocabulary_find(action_names, json_get_text(json, "action"));
    int severity = vocabulary_find(severity_names, json_get_text(json, "severity"));
    if (!is_identifier(rule) || (fingerprint != NULL && !is_identifier(fingerprint)) ||
        message == NULL || stage < 0 || action < 0 || action == ACTION_OFF || severity < 0)
        return fail(
            error, GATE_ERROR_INPUT,
            "a finding lacks a valid rule, stage, action, severity, message or fingerprint");

    Finding *finding = finding_add(list, rule, severity, "%s", message);
    for (const FindingText *text = finding_texts; text->key != NULL; text++) {
        const json_t *holder = text->object != NULL ? json_object_get(json, text->object) : json;
        text_set(finding_text(finding, text), json_get_text(holder, text->key));
    }
    int confidence = vocabulary_find(confidence_names, json_get_text(json, "confidence"));
    int lifted =
        vocabulary_find(action_names, json_get_text(json_object_get(json, "allowed"), "lifted"));
    finding->stage = stage;
    finding->action = action;
    finding->confidence = MAX(confidence, 0);
    finding->allowed.lifted = CLAMP(lifted, ACTION_BLOCK, ACTION_NOTE);
    finding->line = CLAMP(json_get_int(json, "line"), 0, G_MAXINT);
    finding->cause.line = CLAMP(json_get_int(json_object_get(json, "cause"), "line"), 0, G_MAXINT);
    finding->stands_for = CLAMP(json_get_int(json, "stands_for"), 0, G_MAXINT);
    finding->excerpt_is_diff = json_get_bool(json, "excerpt_is_diff");
    finding->stage_not_run = json_get_bool(json, "stage_not_run");
    finding->in_patch = json_get_bool(json, "in_patch");
    finding->is_reproduced = json_get_bool(json, "reproduced");
    if (json_is_array(json_object_get(json, "inputs")))
        finding->inputs = json_incref(json_object_get(json, "inputs"));
    finding->advisories = json_dup_strings(json, "advisories");
    read_leniency(finding, json);
    return true;
}
