/* eslint's `--format json`. */
#include "checks/lint/formats/diagnostic.h"
#include "gate/base/formats/json_loop.h"

enum { ESLINT_ERROR = 2 };

static void add_message(const char *path, const json_t *message, DiagnosticList *found)
{
    bool is_error = json_get_int(message, "severity") == ESLINT_ERROR;
    /* "File ignored": its answer to being given a file that its settings leave out. */
    if (!is_error && json_get_int(message, "line") == 0 && json_get_text(message, "ruleId") == NULL)
        return;
    Diagnostic *diagnostic =
        diagnostic_add(found, is_error ? LINT_ERROR : LINT_WARNING,
                       json_get_text(message, "ruleId"), json_get_text(message, "message"));
    diagnostic_place(diagnostic, path, json_get_int(message, "line"),
                     json_get_int(message, "column"));
    /* What may change behaviour is under `suggestions` instead. */
    const json_t *fix = json_object_get(message, "fix");
    json_int_t start = 0;
    json_int_t end = 0;
    if (json_unpack((json_t *)fix, "{s:[II]}", "range", &start, &end) == 0)
        diagnostic_replace(diagnostic, UNIT_UTF16, text_position_at(start), text_position_at(end),
                           json_get_text(fix, "text"));
}

static bool parse(const Blob *output, DiagnosticList *found, GError **error)
{
    g_autoptr(json_t) files = json_parse(output, error);
    if (files == NULL)
        return false;
    if (!json_is_array(files))
        return fail(error, GATE_ERROR_INPUT, "%s: expected a list of files", output->path);
    FOR_EACH_ITEM(file, files) {
        FOR_EACH_ITEM(message, json_object_get(file, "messages"))
            add_message(json_get_text(file, "filePath"), message, found);
    }
    return true;
}

const DiagnosticFormat diagnostics_eslint = {false, parse};
