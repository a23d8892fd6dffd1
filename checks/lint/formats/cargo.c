/* cargo's `--message-format json`: one object a line. */
#include "checks/lint/formats/diagnostic.h"
#include "gate/base/formats/json_loop.h"

static const json_t *primary_span(const json_t *message)
{
    FOR_EACH_ITEM(span, json_object_get(message, "spans")) {
        if (json_get_bool(span, "is_primary"))
            return span;
    }
    return NULL;
}

/* A span inside another crate's macro leads back to where the project calls it. */
static const json_t *call_site(const json_t *span)
{
    const json_t *outer = json_object_get(json_object_get(span, "expansion"), "span");
    const char *path = json_get_text(span, "file_name");
    bool foreign = path == NULL || path[0] == '/' || path[0] == '<';
    return foreign && outer != NULL ? call_site(outer) : span;
}

static bool is_safe_in(const json_t *span, const char *path)
{
    return text_equal(json_get_text(span, "suggestion_applicability"), "MachineApplicable") &&
           json_get_text(span, "suggested_replacement") != NULL &&
           text_equal(json_get_text(span, "file_name"), path);
}

/* Several suggestions are alternatives, and the spans of one are its parts. */
static void add_fix(Diagnostic *diagnostic, const json_t *message)
{
    FOR_EACH_ITEM(child, json_object_get(message, "children")) {
        const json_t *spans = json_object_get(child, "spans");
        bool safe = diagnostic->fix == NULL;
        FOR_EACH_ITEM(span, spans)
            safe &= is_safe_in(span, diagnostic->path);
        FOR_EACH_ITEM(span, safe ? spans : NULL)
            diagnostic_replace(diagnostic, UNIT_BYTE,
                               text_position_at(json_get_int(span, "byte_start")),
                               text_position_at(json_get_int(span, "byte_end")),
                               json_get_text(span, "suggested_replacement"));
    }
}

static void add_message(const json_t *message, DiagnosticList *found)
{
    /* Totals such as "aborting due to 2 previous errors" have no span. */
    const json_t *span = call_site(primary_span(message));
    if (span == NULL)
        return;
    bool is_warning = text_equal(json_get_text(message, "level"), "warning");
    Diagnostic *diagnostic = diagnostic_add(found, is_warning ? LINT_WARNING : LINT_ERROR,
                                            json_get_text(json_object_get(message, "code"), "code"),
                                            json_get_text(message, "message"));
    diagnostic_place(diagnostic, json_get_text(span, "file_name"), json_get_int(span, "line_start"),
                     json_get_int(span, "column_start"));
    add_fix(diagnostic, message);
}

static bool parse(const Blob *output, DiagnosticList *found, GError **error)
{
    for (Line line = {0}; text_next_line(output, &line);) {
        if (line.length == 0 || line.start[0] != '{')
            continue;
        const Blob text = {output->path, line.start, line.length};
        g_autoptr(json_t) record = json_parse(&text, error);
        if (record == NULL)
            return false;
        if (text_equal(json_get_text(record, "reason"), "compiler-message"))
            add_message(json_object_get(record, "message"), found);
    }
    return true;
}

const DiagnosticFormat diagnostics_cargo = {false, parse};
