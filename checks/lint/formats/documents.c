/* The JSON of pyright, rubocop, phpstan and hadolint. */
#include "checks/lint/formats/diagnostic.h"
#include "gate/base/formats/json_loop.h"

/* The member `key` of the document, or all of it. Without it, the output is some other tool's. */
static json_t *parse_member(const Blob *output, const char *key, GError **error)
{
    g_autoptr(json_t) document = json_parse(output, error);
    if (document == NULL)
        return NULL;
    json_t *member = key != NULL ? json_object_get(document, key) : document;
    if (json_is_array(member) || (key != NULL && json_is_object(member)))
        return json_incref(member);
    return fail_null(error, GATE_ERROR_INPUT, "%s: expected a list of findings", output->path);
}

static bool parse_pyright(const Blob *output, DiagnosticList *found, GError **error)
{
    g_autoptr(json_t) items = parse_member(output, "generalDiagnostics", error);
    FOR_EACH_ITEM(item, items) {
        const json_t *start = json_object_get(json_object_get(item, "range"), "start");
        Diagnostic *diagnostic =
            diagnostic_add(found, diagnostic_severity(json_get_text(item, "severity")),
                           json_get_text(item, "rule"), json_get_text(item, "message"));
        diagnostic_place(diagnostic, json_get_text(item, "file"),
                         MIN(json_get_int(start, "line"), G_MAXINT) + 1,
                         MIN(json_get_int(start, "character"), G_MAXINT) + 1);
    }
    return items != NULL;
}

/* Every offence above `info` fails rubocop. */
static bool parse_rubocop(const Blob *output, DiagnosticList *found, GError **error)
{
    g_autoptr(json_t) files = parse_member(output, "files", error);
    FOR_EACH_ITEM(file, files) {
        FOR_EACH_ITEM(offence, json_object_get(file, "offenses")) {
            const json_t *at = json_object_get(offence, "location");
            bool fails = !text_equal(json_get_text(offence, "severity"), "info");
            Diagnostic *diagnostic = diagnostic_add(found, fails ? LINT_ERROR : LINT_REMARK,
                                                    json_get_text(offence, "cop_name"),
                                                    json_get_text(offence, "message"));
            diagnostic_place(diagnostic, json_get_text(file, "path"), json_get_int(at, "line"),
                             json_get_int(at, "column"));
        }
    }
    return files != NULL;
}

static bool parse_phpstan(const Blob *output, DiagnosticList *found, GError **error)
{
    g_autoptr(json_t) files = parse_member(output, "files", error);
    const char *name = NULL;
    const json_t *file = NULL;
    json_object_foreach(files, name, file) {
        /* A trait is checked once for each class that uses it. */
        g_auto(GStrv) path = g_strsplit(name, " (in context of ", 2);
        FOR_EACH_ITEM(item, json_object_get(file, "messages")) {
            Diagnostic *diagnostic =
                diagnostic_add(found, LINT_ERROR, json_get_text(item, "identifier"),
                               json_get_text(item, "message"));
            diagnostic_place(diagnostic, path[0], json_get_int(item, "line"), 0);
        }
    }
    g_autoptr(json_t) general = files != NULL ? parse_member(output, "errors", NULL) : NULL;
    FOR_EACH_ITEM(text, general)
        diagnostic_add(found, LINT_ERROR, NULL, json_string_value(text));
    return files != NULL;
}

static bool parse_hadolint(const Blob *output, DiagnosticList *found, GError **error)
{
    g_autoptr(json_t) items = parse_member(output, NULL, error);
    FOR_EACH_ITEM(item, items) {
        Diagnostic *diagnostic =
            diagnostic_add(found, diagnostic_severity(json_get_text(item, "level")),
                           json_get_text(item, "code"), json_get_text(item, "message"));
        diagnostic_place(diagnostic, json_get_text(item, "file"), json_get_int(item, "line"),
                         json_get_int(item, "column"));
    }
    return items != NULL;
}

const DiagnosticFormat diagnostics_pyright = {false, parse_pyright};
const DiagnosticFormat diagnostics_rubocop = {false, parse_rubocop};
const DiagnosticFormat diagnostics_phpstan = {false, parse_phpstan};
const DiagnosticFormat diagnostics_hadolint = {false, parse_hadolint};
