/* SARIF 2.1.0. */
#include "checks/lint/formats/diagnostic.h"
#include "gate/base/formats/json_loop.h"

typedef struct {
    const json_t *run;
    const json_t *rules;
    GTree *rules_by_id;
} SarifRun;

static const json_t *element_at(const json_t *array, const json_t *index)
{
    return json_is_integer(index) ? json_array_get(array, json_integer_value(index)) : NULL;
}

static const json_t *rule_of(const SarifRun *run, const json_t *result)
{
    const char *id = json_get_text(result, "ruleId");
    if (id == NULL)
        id = json_get_text(json_object_get(result, "rule"), "id");
    const json_t *rule = id != NULL ? g_tree_lookup(run->rules_by_id, id) : NULL;
    return rule != NULL ? rule : element_at(run->rules, json_object_get(result, "ruleIndex"));
}

static Severity severity_of(const json_t *result, const json_t *rule)
{
    const char *level = json_get_text(result, "level");
    if (level == NULL)
        level = json_get_text(json_object_get(rule, "defaultConfiguration"), "level");
    if (text_equal(level, "error"))
        return LINT_ERROR;
    return strings_contain(STRINGS("note", "none"), level) ? LINT_REMARK : LINT_WARNING;
}

static const char *message_of(const json_t *result, const json_t *rule)
{
    const json_t *message = json_object_get(result, "message");
    const char *id = json_get_text(message, "id");
    if (json_get_text(message, "text") == NULL && id != NULL)
        message = json_object_get(json_object_get(rule, "messageStrings"), id);
    return json_get_text(message, "text");
}

static bool is_problem(const json_t *result)
{
    if (strings_contain(STRINGS("pass", "notApplicable"), json_get_text(result, "kind")) ||
        text_equal(json_get_text(result, "baselineState"), "absent"))
        return false;
    const json_t *suppression = json_array_get(json_object_get(result, "suppressions"), 0);
    return suppression == NULL || strings_contain(STRINGS("rejected", "underReview"),
                                                  json_get_text(suppression, "status"));
}

static char *path_of(const SarifRun *run, const json_t *artifact)
{
    if (json_get_text(artifact, "uri") == NULL) {
        const json_t *listed =
            element_at(json_object_get(run->run, "artifacts"), json_object_get(artifact, "index"));
        artifact = json_object_get(listed, "location");
    }
    const char *uri = json_get_text(artifact, "uri");
    if (uri == NULL)
        return NULL;
    const char *base_id = json_get_text(artifact, "uriBaseId");
    const json_t *bases = json_object_get(run->run, "originalUriBaseIds");
    const char *base = json_get_text(json_object_get(bases, base_id), "uri");
    bool relative = base != NULL && uri[0] != '/' && !g_str_has_prefix(uri, "file:");
    g_autofree char *whole = relative ? g_build_path("/", base, uri, NULL) : g_strdup(uri);
    const char *path = g_str_has_prefix(whole, "file:") ? whole + strlen("file:") : whole;
    if (g_str_has_prefix(path, "//"))
        path = strchrnul(path + strlen("//"), '/');
    char *unescaped = g_uri_unescape_string(path, NULL);
    return unescaped != NULL ? unescaped : g_strdup(path);
}

static bool add_replacement(const SarifRun *run, const json_t *replacement, Diagnostic *diagnostic)
{
    const json_t *region = json_object_get(replacement, "deletedRegion");
    const json_t *content = json_object_get(replacement, "insertedContent");
    const char *text = json_get_text(content, "text");
    TextUnit unit = text_equal(json_get_text(run->run, "columnKind"), "unicodeCodePoints")
                        ? UNIT_CHARACTER
                        : UNIT_UTF16;
    TextPosition start = {json_get_int(region, "startLine"),
                          json_get_int(region, "startColumn") ?: 1};
    TextPosition end = {json_get_int(region, "endLine") ?: start.line,
                        json_get_int(region, "endColumn") ?: COLUMN_AT_END};
    if (start.line == 0) {
        bool in_bytes = json_object_get(region, "charOffset") == NULL;
        const json_t *offset = json_object_get(region, in_bytes ? "byteOffset" : "charOffset");
        if (!json_is_integer(offset))
            return false;
        gint64 from = CLAMP(json_integer_value(offset), -1, G_MAXINT);
        gint64 length = json_get_int(region, in_bytes ? "byteLength" : "charLength");
        unit = in_bytes ? UNIT_BYTE : unit;
        start = text_position_at(from);
        end = text_position_at(from + CLAMP(length, -1, G_MAXINT));
    }
    diagnostic_replace(diagnostic, unit, start, end, text);
    return text != NULL || json_object_get(content, "binary") == NULL;
}

/* SARIF does not say which of several fixes is safe, so only a sole one is taken. */
static void add_fix(const SarifRun *run, const json_t *fixes, Diagnostic *diagnostic)
{
    const json_t *changes = json_object_get(json_array_get(fixes, 0), "artifactChanges");
    const json_t *change = json_array_get(changes, 0);
    g_autofree char *path = path_of(run, json_object_get(change, "artifactLocation"));
    bool usable = json_array_size(fixes) == 1 && json_array_size(changes) == 1 &&
                  text_equal(path, diagnostic->path);
    FOR_EACH_ITEM(replacement, json_object_get(change, "replacements"))
        usable = usable && add_replacement(run, replacement, diagnostic);
    if (!usable)
        g_clear_pointer(&diagnostic->fix, g_array_unref);
}

static void add_result(const SarifRun *run, const json_t *result, DiagnosticList *found)
{
    const json_t *rule = rule_of(run, result);
    const char *code = json_get_text(result, "ruleId");
    Diagnostic *diagnostic =
        diagnostic_add(found, severity_of(result, rule),
                       code != NULL ? code : json_get_text(rule, "id"), message_of(result, rule));
    const json_t *location = json_array_get(json_object_get(result, "locations"), 0);
    const json_t *physical = json_object_get(location, "physicalLocation");
    const json_t *region = json_object_get(physical, "region");
    g_autofree char *path = path_of(run, json_object_get(physical, "artifactLocation"));
    diagnostic_place(diagnostic, path, json_get_int(region, "startLine"),
                     json_get_int(region, "startColumn"));
    add_fix(run, json_object_get(result, "fixes"), diagnostic);
}

static void add_results(const json_t *json, DiagnosticList *found)
{
    const json_t *driver = json_object_get(json_object_get(json, "tool"), "driver");
    g_autoptr(GTree) rules_by_id = string_map_new(NULL);
    SarifRun run = {json, json_object_get(driver, "rules"), rules_by_id};
    FOR_EACH_ITEM(item, run.rules) {
        if (json_get_text(item, "id") != NULL)
            string_map_put(rules_by_id, json_get_text(item, "id"), item);
    }
    FOR_EACH_ITEM(item, json_object_get(json, "results")) {
        if (is_problem(item))
            add_result(&run, item, found);
    }
}

/* By the standard, a run without a list of results is one that did not get to look. */
static bool run_succeeded(const json_t *run)
{
    FOR_EACH_ITEM(invocation, json_object_get(run, "invocations")) {
        if (json_is_false(json_object_get(invocation, "executionSuccessful")))
            return false;
    }
    return json_is_array(json_object_get(run, "results"));
}

static bool parse(const Blob *output, DiagnosticList *found, GError **error)
{
    g_autoptr(json_t) log = json_parse(output, error);
    if (log == NULL)
        return false;
    const json_t *runs = json_object_get(log, "runs");
    if (!json_is_array(runs))
        return fail(error, GATE_ERROR_INPUT, "%s: not SARIF: it has no `runs`", output->path);
    FOR_EACH_ITEM(run, runs) {
        add_results(run, found);
        if (!run_succeeded(run))
            return fail(error, GATE_ERROR_INPUT, "%s: says that the tool did not finish",
                        output->path);
    }
    return true;
}

const DiagnosticFormat diagnostics_sarif = {false, parse};
