#include "stages/lint/detect.h"

#include "checks/lint/plan/plan.h"
#include "checks/project/command_line.h"

GPtrArray *lint_detect_tools(Run *run, GError **error)
{
    const CheckInput input = {run->view, run->change, run->policy};
    g_autoptr(LintJobs) jobs = lint_plan_for_base(&input, error);
    if (jobs == NULL)
        return NULL;
    GPtrArray *tools = detected_tools_new();
    FOR_EACH(const LintJob, job, jobs) {
        if (job->obstacle != NULL)
            continue;
        g_autofree char *command = job->configured != NULL
                                       ? g_strdup(job->configured->run)
                                       : lint_command_with_files(job->command, "");
        g_autofree char *program = command_line_program(command);
        g_autofree char *dir = g_strndup(job->dir, MAX(strlen(job->dir), 1) - 1);
        detected_tools_add(tools, job->name, command, text_empty(dir) ? NULL : dir, program);
        ((DetectedTool *)tools->pdata[tools->len - 1])->optional = job->optional;
    }
    return tools;
}
