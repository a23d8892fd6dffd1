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
    g_autofree char *mended = g_regex_replace_literal(REGEX("\\\\ud[89a-f][0-9a-f]{2}"), bytes,
                                                      (gssize)size, 0, "\\ufffd", 0, NULL);
    return mended != NULL ? json_loads(mended, JSON_ALLOW_NUL, NULL) : NULL;
}

void report_add_unfinished(TestResults *results, const ReportContext *context, const char *unit,
                           const char *name, const char *text)
{
    test_results_cut_short(results, "it ended during `%s`", text_empty(name) ? unit : name);
    if (context->crashed)
        test_results_add(results, unit, name, OUTCOME_FAILED, text);
}
