#include "checks/tests/reports/reports.h"

const char *report_relative_path(const ReportContext *context, const char *path)
{
    if (path == NULL)
        return NULL;
    size_t length = context->folder != NULL ? strlen(context->folder) : 0;
    if (length > 0 && g_str_has_prefix(path, context->folder) && path[length] == '/')
        return path + length + 1;
    return g_str_has_prefix(path, "./") ? path + strlen("./") : path;
}

void report_add_unfinished(TestResults *results, const ReportContext *context, const char *unit,
                           const char *name, const char *text)
{
    test_results_cut_short(results, "it ended during `%s`", text_empty(name) ? unit : name);
    if (context->crashed)
        test_results_add(results, unit, name, OUTCOME_FAILED, text);
}
