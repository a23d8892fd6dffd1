#include "checks/lint/plan/plan.h"

#include "checks/lint/plan/importers.h"
#include "checks/lint/plan/planner.h"
#include "checks/project/generated.h"
#include "gate/base/path.h"
#include "gate/git/tree.h"

/* A file that moves is looked at on the base by the linter of its new place too, so that it keeps
 * its old findings. */
static void assign(Planner *planner, Exemptions *exemptions, const ChangedFile *file)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    const TreeFile *versions[] = {&file->after, &file->before};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        char *path = versions[i]->path;
        if (!tree_file_is_regular(versions[i]) || exemptions_cover(exemptions, path))
            continue;
        planner_find_jobs(planner, path, found);
        FOR_EACH(LintJob, job, found) {
            if (planner_job_checks(planner, job, path))
                g_ptr_array_add(versions[i] == &file->after ? job->head_files : job->base_files,
                                path);
        }
    }
}

/* If a tool fails on a change that only adds files, one old file shows whether it works at all. */
static void add_witness(const Planner *planner, LintJob *job)
{
    g_autofree char *folder = g_strdup(job->head_files->pdata[0]);
    while (path_go_up(folder)) {
        g_autofree char *dir = lint_folder_prefix(folder, NULL);
        FOR_EACH(const TreeFile, file, detector_files(planner->detector, dir)) {
            if (tree_file_is_regular(file) && planner_job_checks(planner, job, file->path)) {
                job->witness = g_strdup(file->path);
                g_ptr_array_add(job->base_files, job->witness);
                return;
            }
        }
    }
}

static void drop_stubbed_modules(GPtrArray *paths)
{
    g_autoptr(GTree) named = string_map_new(NULL);
    FOR_EACH(const char, path, paths)
        string_map_put(named, path, NULL);
    for (guint i = paths->len; i-- > 0;) {
        g_autofree char *stub = g_strconcat(paths->pdata[i], "i", NULL);
        if (g_str_has_suffix(stub, ".pyi") && string_map_has(named, stub))
            g_ptr_array_remove_index(paths, i);
    }
}

static bool loses_settings(const LintJob *job, const GPtrArray *files)
{
    FOR_EACH(const ChangedFile, file, job->settings_path != NULL ? files : NULL) {
        if (text_equal(file->before.path, job->settings_path))
            return !text_equal(file->after.path, job->settings_path);
    }
    return false;
}

/* To delete a file leaves none to check, but can break the rest of a project that stays. */
static bool is_idle(const LintJob *job, const GPtrArray *files)
{
    return job->head_files->len == 0 &&
           (lint_job_takes_files(job) || linter_is_formatter(job->linter) ||
            job->base_files->len == 0 || loses_settings(job, files));
}

LintJobs *lint_plan(const CheckInput *input, const GPtrArray *files, GTree *scripts, GError **error)
{
    g_autoptr(Exemptions) exemptions = exemptions_load(input, error);
    g_auto(Planner) planner = {.scripts = scripts};
    if (exemptions == NULL || !planner_start(&planner, input, &input->change->base, files, error))
        return NULL;
    LintJobs *jobs = planner.jobs;
    FOR_EACH(const ChangedFile, file, files)
        assign(&planner, exemptions, file);
    FOR_EACH(LintJob, job, jobs) {
        if (job->linter != NULL && job->linter->follows_imports && lint_job_takes_files(job))
            importers_add(job, input, files, exemptions);
        if (job->linter != NULL && job->linter->prefers_stubs) {
            drop_stubbed_modules(job->head_files);
            drop_stubbed_modules(job->base_files);
        }
        if (job->optional && job->head_files->len > 0 && job->base_files->len == 0)
            add_witness(&planner, job);
    }
    for (guint i = jobs->len; i-- > 0;) {
        if (is_idle(jobs->pdata[i], files))
            g_ptr_array_remove_index(jobs, i);
    }
    return planner_finish(&planner, error);
}

static bool detect_everywhere(Planner *planner, const CheckInput *input, const ObjectId *commit,
                              GError **error)
{
    g_autoptr(GPtrArray) files = tree_list(input->view, commit, error);
    g_autoptr(Exemptions) exemptions = files != NULL ? exemptions_load(input, error) : NULL;
    if (exemptions == NULL)
        return false;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    FOR_EACH(const TreeFile, file, files) {
        if (!exemptions_cover(exemptions, file->path))
            planner_find_jobs(planner, file->path, found);
    }
    for (guint i = planner->standing; i-- > 0;) {
        const LintJob *job = planner->jobs->pdata[i];
        if (job->optional && !g_ptr_array_find(found, job, NULL))
            g_ptr_array_remove_index(planner->jobs, i);
    }
    return true;
}

LintJobs *lint_plan_for_base(const CheckInput *input, GError **error)
{
    const Change *change = input->change;
    const ObjectId *commit = change->kind == CHANGE_PULL ? &change->base : &change->head;
    g_auto(Planner) planner = {0};
    if (!planner_start(&planner, input, commit, NULL, error) ||
        (planner.detects && !detect_everywhere(&planner, input, commit, error)))
        return NULL;
    return planner_finish(&planner, error);
}
