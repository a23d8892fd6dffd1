#include "checks/tests/reports/reports.h"

#include "gate/base/regex.h"

const char *report_relative_path(const ReportContext *context, const char *path)
{
    if (path == NULL)
        return NULL;
    size_t length = context->folder != NULL ? strlen(context->folder) : 0;
    if (length > 0 && g_str_has_prefix(path, context->folder) && path[length] == '/')
        return path + length + 1;
    return g_str_has_prefix(path, "./") ? path + strlen("./") : path;
}

json_t *report_parse_json(const char *bytes, size_t size)
{
    json_t *value = json_loadb(bytes, size, JSON_ALLOW_NUL, NULL);
    if (value != NULL)
        return value;
    g_autofree char *text = g_strndup(bytes, size);
    g_autofree char *fixed = regex_replace(REGEX("\\\\ud[89a-f][0-9a-f]{2}"), text, "\\\\ufffd");
    return json_loads(fixed, JSON_ALLOW_NUL, NULL);
}

void report_add_unfinished(TestResults *results, const ReportContext *context, const char *unit,
                           const char *name, const char *text)
{
    test_results_cut_short(results, "it ended during `%s`", text_empty(name) ? unit : name);
    if (results->unfinished == NULL)
        results->unfinished = test_id(unit, name);
    if (context->crashed)
        test_results_add(results, unit, name, OUTCOME_FAILED, text);
}
