#include "checks/lint/plan/planner.h"

#include "checks/lint/plan/hooks.h"
#include "checks/lint/plan/plan.h"
#include "checks/lint/plan/scripts.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"

void planner_clear(Planner *planner)
{
    g_clear_pointer(&planner->detector, detector_free);
    g_clear_pointer(&planner->jobs, g_ptr_array_unref);
    g_clear_pointer(&planner->named, g_ptr_array_unref);
    g_clear_pointer(&planner->made, g_tree_unref);
}

bool planner_start(Planner *planner, const CheckInput *input, const ObjectId *base,
                   const GPtrArray *files, GError **error)
{
    planner->detector = detector_new(input->view, base);
    planner->jobs = lint_jobs_new();
    planner->detects = input->policy->lint == NULL;
    planner->named = g_ptr_array_new();
    planner->made = string_map_new((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH(const LintCommand, configured, input->policy->lint) {
        if (text_equal(configured->run, LINT_DETECTED))
            planner->detects = true;
        else
            lint_add_configured(planner->jobs, planner->detector, configured);
    }
    if (!scripts_add_test_linters(planner->jobs, planner->detector, input, base, files, error))
        return false;
    if (planner->detects)
        hooks_add_jobs(planner->jobs, planner->detector, planner->named);
    planner->standing = planner->jobs->len;
    return true;
}

LintJobs *planner_finish(Planner *planner, GError **error)
{
    return detector_finish(planner->detector, error) ? g_steal_pointer(&planner->jobs) : NULL;
}

static bool linter_checks(const Planner *planner, const Linter *linter, const char *path)
{
    if (glob_match_paths(linter->files, path))
        return true;
    /* Detection for `gate init` reads no files, so any without an extension may be a script. */
    return linter->shell_scripts &&
           (planner->scripts != NULL ? string_map_has(planner->scripts, path)
                                     : strchr(path_name(path), '.') == NULL);
}

bool planner_job_checks(const Planner *planner, const LintJob *job, const char *path)
{
    if (!g_str_has_prefix(path, job->dir) || lint_job_excludes(job, path))
        return false;
    if (job->configured != NULL && job->configured->files != NULL)
        return glob_match_paths(job->configured->files, path);
    /* The tests would have run it whatever changed, and a plugin may give it any kind of file. */
    return job->linter == NULL || job->origin == LINT_FROM_TEST_SCRIPT ||
           linter_checks(planner, job->linter, path);
}

/* Whether the policy names the linter for this folder or file. */
static bool is_listed(const Planner *planner, const Linter *linter, const char *path)
{
    for (guint i = 0; i < planner->standing; i++) {
        const LintJob *job = planner->jobs->pdata[i];
        if (job->configured != NULL && job->linter == linter && g_str_has_prefix(path, job->dir))
            return true;
    }
    return false;
}

/* A second project of tsc's is no stand-in for the first, nor a hook for a linter that must run. */
static bool stands_in(const LintJob *job, const char *dir)
{
    if (job->linter->optional)
        return g_str_has_prefix(dir, job->dir);
    return !job->optional && text_equal(job->dir, dir) &&
           (!job->linter->whole_project || text_equal(job->command, job->linter->command));
}

/* Whether a command of the project already runs the linter in this folder. */
static bool is_commanded(const Planner *planner, const Linter *linter, const char *dir)
{
    for (guint i = 0; i < planner->standing; i++) {
        const LintJob *job = planner->jobs->pdata[i];
        if (job->linter == linter && stands_in(job, dir))
            return true;
    }
    return false;
}

/* The jobs that were made for this key. `*is_new` says that the caller must now make them. */
static GPtrArray *made_for(Planner *planner, const char *how, const Linter *linter, const char *dir,
                           bool *is_new)
{
    g_autofree char *key = g_strjoin(" ", how, linter->name, dir, NULL);
    if ((*is_new = !string_map_has(planner->made, key)))
        string_map_put(planner->made, key, g_ptr_array_new());
    return g_tree_lookup(planner->made, key);
}

static const GPtrArray *jobs_of_package(Planner *planner, const Linter *linter,
                                        const FoundSettings *package)
{
    bool is_new = false;
    GPtrArray *jobs = made_for(planner, "script", linter, package->dir, &is_new);
    g_autoptr(GPtrArray) commands = is_new ? scripts_commands(package, linter) : NULL;
    FOR_EACH(const char, command, commands) {
        bool is_run = false;
        for (guint i = 0; i < planner->standing; i++) {
            const LintJob *job = planner->jobs->pdata[i];
            is_run |= job->linter == linter && !job->optional &&
                      text_equal(job->dir, package->dir) && text_equal(job->command, command);
        }
        if (is_run)
            continue;
        LintJob *job = lint_add_command(planner->jobs, planner->detector, LINT_FROM_COMMAND,
                                        package->dir, command);
        job->optional = linter->optional;
        g_ptr_array_add(jobs, job);
    }
    return jobs;
}

/* Those of the nearest package whose scripts call the linter, or NULL. */
static const GPtrArray *jobs_of_scripts(Planner *planner, const Linter *linter, const char *path)
{
    const FoundSettings *sign = detector_nearest(planner->detector, linter->needs_command, path);
    bool is_wanted =
        linter->optional || (sign != NULL && !is_commanded(planner, linter, sign->dir));
    const FoundSettings *package = is_wanted ? scripts_nearest(planner->detector, path) : NULL;
    while (package != NULL) {
        const GPtrArray *jobs = jobs_of_package(planner, linter, package);
        if (jobs->len > 0)
            return jobs;
        g_autofree char *folder = g_strndup(package->dir, MAX(strlen(package->dir), 1) - 1);
        package = text_empty(folder) ? NULL : scripts_nearest(planner->detector, folder);
    }
    return NULL;
}

static bool is_uncalled(const Planner *planner, const Linter *linter, const char *dir)
{
    return linter->callers != NULL && detector_has_ci(planner->detector) &&
           !g_ptr_array_find(planner->named, linter, NULL) &&
           !detector_tasks_have(planner->detector, linter->callers) &&
           !scripts_have(planner->detector, dir, linter->callers);
}

/* Those that a file of the base shows, or NULL. With `weakly`, that file only lists a dependency.
 */
static const GPtrArray *jobs_of_signs(Planner *planner, const Linter *linter, const char *path,
                                      bool weakly)
{
    Detector *detector = planner->detector;
    const FoundSettings *sign = weakly ? detector_nearest(detector, linter->dependency, path)
                                       : detector_nearest(detector, linter->settings, path)
                                             ?: detector_nearest(detector, linter->signs, path);
    if (sign == NULL && (weakly || !(g_ptr_array_find(planner->named, linter, NULL) ||
                                     detector_tasks_have(detector, linter->in_tasks))))
        return NULL;
    const FoundSettings *place =
        linter->manifest != NULL ? detector_nearest(detector, linter->manifest, path) : sign;
    const char *dir = place != NULL ? place->dir : "";
    if ((linter->manifest != NULL && place == NULL) || is_commanded(planner, linter, dir))
        return NULL;
    bool is_new = false;
    GPtrArray *jobs = made_for(planner, "sign", linter, dir, &is_new);
    if (is_new) {
        LintJob *job = lint_add_detected(planner->jobs, detector, linter, dir, sign);
        job->origin = weakly ? LINT_FROM_DEPENDENCY : LINT_FROM_SETTINGS;
        job->uncalled = is_uncalled(planner, linter, dir);
        g_ptr_array_add(jobs, job);
    }
    return jobs;
}

static bool has_linter(const GPtrArray *jobs, const Linter *linter, bool or_any_formatter)
{
    FOR_EACH(const LintJob, job, jobs) {
        if (job->linter == linter || (or_any_formatter && job->fix != NULL))
            return true;
    }
    return false;
}

static void add_each(GPtrArray *found, const GPtrArray *jobs)
{
    FOR_EACH(LintJob, job, jobs) {
        if (!g_ptr_array_find(found, job, NULL))
            g_ptr_array_add(found, job);
    }
}

static bool is_to_detect(const Planner *planner, const Linter *linter, const char *path)
{
    return planner->detects && linter_checks(planner, linter, path) &&
           !is_listed(planner, linter, path);
}

/* A hook gives way to the policy, and to the settings of a linter that must run. */
static bool gives_way(const Planner *planner, const LintJob *job, const char *path)
{
    if (!job->optional || job->linter == NULL || job->configured != NULL)
        return false;
    return is_listed(planner, job->linter, path) ||
           (!job->linter->optional &&
            detector_nearest(planner->detector, job->linter->settings, path) != NULL);
}

void planner_find_jobs(Planner *planner, const char *path, GPtrArray *all)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    FOR_EACH_LINTER(linter)
    {
        if (is_to_detect(planner, linter, path))
            add_each(found, jobs_of_scripts(planner, linter, path)
                                ?: jobs_of_signs(planner, linter, path, false));
    }
    for (guint i = 0; i < planner->standing; i++) {
        LintJob *job = planner->jobs->pdata[i];
        if (planner_job_checks(planner, job, path) && !gives_way(planner, job, path))
            g_ptr_array_add(found, job);
    }
    FOR_EACH_LINTER(linter)
    {
        if (linter->dependency != NULL && is_to_detect(planner, linter, path) &&
            !has_linter(found, linter, linter_is_formatter(linter)))
            add_each(found, jobs_of_signs(planner, linter, path, true));
    }
    add_each(all, found);
}
