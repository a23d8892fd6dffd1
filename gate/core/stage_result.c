#include "gate/core/stage_result.h"

StageResult *stage_result_new(StageId id)
{
    StageResult *result = g_new0(StageResult, 1);
    result->id = id;
    result->details = json_object();
    result->findings = finding_list_new();
    return result;
}

void stage_result_free(StageResult *result)
{
    g_free(result->reason);
    g_free(result->brief);
    g_free(result->remark);
    g_free(result->isolation);
    json_decref(result->details);
    g_clear_pointer(&result->findings, g_ptr_array_unref);
    g_free(result);
}

static G_GNUC_PRINTF(2, 0) void say(StageResult *result, const char *format, va_list arguments)
{
    g_autofree char *clause = g_strdup_vprintf(format, arguments);
    if (result->reason == NULL)
        result->reason = g_steal_pointer(&clause);
    else
        text_setf(&result->reason, "%s; %s", result->reason, clause);
}

void stage_result_say(StageResult *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(result, format, arguments);
    va_end(arguments);
}

bool stage_result_skip(StageResult *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(result, format, arguments);
    va_end(arguments);
    result->status = STATUS_SKIPPED;
    return true;
}
