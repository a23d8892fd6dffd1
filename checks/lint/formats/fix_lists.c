/* The JSON of ruff and shellcheck, which is read only for its fixes. Ruff's SARIF has fixes too,
 * but does not tell the safe ones from the rest. */
#include "checks/lint/formats/diagnostic.h"
#include "gate/base/formats/json_loop.h"

static TextPosition ruff_position(const json_t *holder, const char *key)
{
    const json_t *at = json_object_get(holder, key);
    return (TextPosition){json_get_int(at, "row"), json_get_int(at, "column")};
}

static bool parse_ruff(const Blob *output, DiagnosticList *found, GError **error)
{
    g_autoptr(json_t) items = json_parse(output, error);
    FOR_EACH_ITEM(item, items) {
        const json_t *fix = json_object_get(item, "fix");
        if (!strings_contain(STRINGS("safe", "Automatic"), json_get_text(fix, "applicability")))
            continue;
        Diagnostic *diagnostic =
            diagnostic_add(found, LINT_ERROR, json_get_text(item, "code"), NULL);
        const TextPosition at = ruff_position(item, "location");
        diagnostic_place(diagnostic, json_get_text(item, "filename"), at.line, at.column);
        FOR_EACH_ITEM(edit, json_object_get(fix, "edits"))
            diagnostic_replace(diagnostic, UNIT_CHARACTER, ruff_position(edit, "location"),
                               ruff_position(edit, "end_location"), json_get_text(edit, "content"));
    }
    return items != NULL;
}

static bool parse_shellcheck(const Blob *output, DiagnosticList *found, GError **error)
{
    g_autoptr(json_t) document = json_parse(output, error);
    FOR_EACH_ITEM(item, json_object_get(document, "comments")) {
        g_autofree char *code = g_strdup_printf("SC%lld", json_get_int(item, "code"));
        Diagnostic *diagnostic = diagnostic_add(found, LINT_ERROR, code, NULL);
        diagnostic_place(diagnostic, json_get_text(item, "file"), json_get_int(item, "line"),
                         json_get_int(item, "column"));
        FOR_EACH_ITEM(edit, json_object_get(json_object_get(item, "fix"), "replacements"))
            diagnostic_replace(
                diagnostic, UNIT_CHARACTER,
                (TextPosition){json_get_int(edit, "line"), json_get_int(edit, "column")},
                (TextPosition){json_get_int(edit, "endLine"), json_get_int(edit, "endColumn")},
                json_get_text(edit, "replacement"));
    }
    return document != NULL;
}

const DiagnosticFormat diagnostics_ruff_fixes = {false, parse_ruff};
const DiagnosticFormat diagnostics_shellcheck_fixes = {false, parse_shellcheck};
