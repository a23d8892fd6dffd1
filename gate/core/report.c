#include "gate/core/report.h"

#include "gate/core/package_change.h"

Report *report_new(void)
{
    Report *report = g_new0(Report, 1);
    report->shard.index = report->shard.count = 1;
    report->stages = g_ptr_array_new_with_free_func((GDestroyNotify)stage_result_free);
    report->findings = finding_list_new();
    report->files = file_accounts_new();
    report->packages = package_changes_new();
    report->functions = function_accounts_new();
    report->commands = json_array();
    report->environment = json_object();
    return report;
}

void report_free(Report *report)
{
    g_free(report->headline);
    g_free(report->started_at);
    g_free(report->seed);
    g_free(report->change.diff);
    g_free(report->change.base_name);
    g_free(report->change.branch);
    g_free(report->pull.project);
    g_free(report->policy_source);
    g_free(report->policy_digest);
    g_free(report->agent);
    g_free(report->variant.name);
    g_strfreev(report->review.owners);
    g_free(report->review.deadline);
    g_ptr_array_unref(report->stages);
    g_ptr_array_unref(report->findings);
    g_ptr_array_unref(report->files);
    package_changes_free(report->packages);
    g_strfreev(report->fixed);
    g_ptr_array_unref(report->functions);
    json_decref(report->commands);
    json_decref(report->environment);
    json_decref(report->replay);
    json_decref(report->repair);
    g_free(report);
}

StageResult *report_stage(const Report *report, StageId id)
{
    FOR_EACH(StageResult, stage, report->stages) {
        if (stage->id == id)
            return stage;
    }
    return NULL;
}

bool report_only_restates(const Report *report)
{
    return report->reused && report->stages->len == 0 && report->findings->len == 0;
}

size_t report_count_in_stage(const Report *report, StageId stage, Action action)
{
    size_t count = 0;
    FOR_EACH(const Finding, finding, report->findings)
        count += finding->stage == stage && finding->action == action;
    return count;
}
