#include "stages/lint/trial.h"

#include "checks/lint/plan/plan.h"
#include "gate/git/tree.h"

bool linters_try(Run *run, void (*visit)(const LinterRun *lint, void *data), void *data,
                 GError **error)
{
    const CheckInput input = {run->view, run->change, run->policy};
    LinterRun blank = {.run = run};
    g_autoptr(GTree) scripts = string_map_new(NULL);
    g_autoptr(GPtrArray) files = run_tested_commit(run, &blank.tested, error)
                                     ? tree_diff(run->view, NULL, &blank.tested, error)
                                     : NULL;
    g_autoptr(LintJobs) jobs = files != NULL ? lint_plan(&input, files, scripts, error) : NULL;
    FOR_EACH(const LintJob, job, jobs) {
        LinterRun lint = blank;
        lint.job = job;
        linter_run(&lint);
        visit(&lint, data);
        linter_run_clear(&lint);
    }
    return jobs != NULL;
}
