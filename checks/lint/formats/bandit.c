/* bandit's `--format json`. Its SARIF needs an extra that distributions leave out. */
#include "checks/lint/formats/diagnostic.h"
#include "gate/base/formats/json_loop.h"

static Severity severity_of(const json_t *result)
{
    const char *level = json_get_text(result, "issue_severity");
    if (text_equal(level, "HIGH"))
        return LINT_ERROR;
    return text_equal(level, "MEDIUM") ? LINT_WARNING : LINT_REMARK;
}

static bool parse(const Blob *output, DiagnosticList *found, GError **error)
{
    g_autoptr(json_t) report = json_parse(output, error);
    if (report == NULL)
        return false;
    const json_t *results = json_object_get(report, "results");
    if (!json_is_array(results))
        return fail(error, GATE_ERROR_INPUT, "%s: expected a list of `results`", output->path);
    FOR_EACH_ITEM(item, results) {
        Diagnostic *diagnostic =
            diagnostic_add(found, severity_of(item), json_get_text(item, "test_id"),
                           json_get_text(item, "issue_text"));
        diagnostic_place(diagnostic, json_get_text(item, "filename"),
                         json_get_int(item, "line_number"), 0);
    }
    /* bandit exits 0 over a file that it could not read. */
    FOR_EACH_ITEM(item, json_object_get(report, "errors")) {
        Diagnostic *diagnostic =
            diagnostic_add(found, LINT_ERROR, "skipped", json_get_text(item, "reason"));
        diagnostic_place(diagnostic, json_get_text(item, "filename"), 0, 0);
    }
    return true;
}

const DiagnosticFormat diagnostics_bandit = {false, parse};
