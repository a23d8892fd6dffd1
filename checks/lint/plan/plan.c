#include "checks/lint/plan/plan.h"

#include "checks/lint/linters/invocation.h"
#include "checks/lint/plan/detect.h"
#include "checks/lint/plan/importers.h"
#include "checks/project/generated.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/git/tree.h"

typedef struct {
    Detector *detector;
    GTree *scripts;
    LintJobs *jobs;
    GHashTable *detected; /* FoundSettings to its job */
} Planner;

static void adapt(LintJob *job, const FoundSettings *settings)
{
    if (job->linter->adapt != NULL)
        job->linter->adapt(job, settings != NULL ? settings->document : NULL);
}

static LintJob *add_detected(LintJobs *jobs, const Linter *linter, const FoundSettings *settings)
{
    g_autoptr(GString) command = g_string_new(linter->command);
    if (settings->row->option != NULL) {
        g_autofree char *file = g_shell_quote(settings->file);
        g_string_append_printf(command, " %s%s", settings->row->option, file);
    }
    if (!linter->whole_project)
        g_string_append(command, " {files}");
    LintJob *job = lint_jobs_add(jobs, linter->name, settings->dir, command->str);
    job->linter = linter;
    job->settings_path = g_strconcat(settings->dir, settings->file, NULL);
    adapt(job, settings);
    return job;
}

/* "" for the top, or with a last slash. */
static char *folder_prefix(const char *dir, const char *within)
{
    g_autofree char *joined = g_build_path("/", "/", dir, within, NULL);
    g_autofree char *absolute = g_canonicalize_filename(joined, NULL);
    return g_strconcat(absolute + 1, absolute[1] != '\0' ? "/" : "", NULL);
}

static bool is_operand(Detector *detector, const LintJob *job, const char *word)
{
    if (word[0] == '-')
        return strings_contain(job->linter->operand_options, word) ||
               g_str_has_prefix(word, "--project=");
    g_autofree char *folder = folder_prefix(job->dir, word);
    return strpbrk(word, "*/") != NULL || text_equal(word, ".") ||
           (word[0] != '.' && glob_match_paths(job->linter->files, word)) ||
           detector_has_folder(detector, folder);
}

/* A command that says what to check is run as it is written. */
static bool names_what_to_check(Detector *detector, const LintJob *job)
{
    g_auto(GStrv) words = invocation_arguments(job->linter, job->command);
    const char *previous = NULL;
    FOR_EACH_STRING(word, words) {
        if (text_equal(word, "--"))
            break;
        if (!strings_contain(job->linter->path_options, previous) &&
            is_operand(detector, job, word))
            return true;
        previous = word;
    }
    return words == NULL;
}

static void add_configured(LintJobs *jobs, Detector *detector, const LintCommand *configured)
{
    const Linter *linter =
        configured->format == LINT_FORMAT_AUTO && strstr(configured->run, "{report}") == NULL
            ? invocation_linter(configured->run)
            : NULL;
    g_autofree char *name =
        linter != NULL ? g_strdup(linter->name) : invocation_name(configured->run);
    g_autofree char *dir = folder_prefix(configured->dir, NULL);
    LintJob *job = lint_jobs_add(jobs, configured->name != NULL ? configured->name : name, dir,
                                 configured->run);
    job->linter = linter;
    job->configured = configured;
    if (linter == NULL || linter->whole_project || lint_job_takes_files(job) ||
        names_what_to_check(detector, job))
        return;
    g_free(job->command);
    job->command = invocation_with_files(linter, configured->run);
    adapt(job, detector_look(detector, linter, dir));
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

static bool job_checks(const Planner *planner, const LintJob *job, const char *path)
{
    if (!g_str_has_prefix(path, job->dir))
        return false;
    FOR_EACH(const char, pattern, job->excluded) {
        if (glob_match_path(pattern, path + strlen(job->dir)))
            return false;
    }
    if (job->configured != NULL && job->configured->files != NULL)
        return glob_match_paths(job->configured->files, path);
    return job->linter == NULL || linter_checks(planner, job->linter, path);
}

static void detect_for(Planner *planner, const char *path, GPtrArray *found)
{
    for (const Linter *linter = linters; linter->name != NULL; linter++) {
        const FoundSettings *settings = linter_checks(planner, linter, path)
                                            ? detector_nearest(planner->detector, linter, path)
                                            : NULL;
        if (settings == NULL)
            continue;
        if (!g_hash_table_contains(planner->detected, settings))
            g_hash_table_insert(planner->detected, (void *)settings,
                                add_detected(planner->jobs, linter, settings));
        LintJob *job = g_hash_table_lookup(planner->detected, settings);
        if (!g_ptr_array_find(found, job, NULL))
            g_ptr_array_add(found, job);
    }
}

/* A file that moves is looked at on the base by the linter of its new place too, so that it keeps
 * its old findings. */
static void assign(Planner *planner, Exemptions *exemptions, const ChangedFile *file)
{
    g_autoptr(GPtrArray) detected = g_ptr_array_new();
    const TreeFile *versions[] = {&file->after, &file->before};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        char *path = versions[i]->path;
        if (!tree_file_is_regular(versions[i]) || exemptions_cover(exemptions, path))
            continue;
        if (planner->detected != NULL)
            detect_for(planner, path, detected);
        FOR_EACH(LintJob, job, planner->detected != NULL ? detected : planner->jobs) {
            if (job_checks(planner, job, path))
                g_ptr_array_add(versions[i] == &file->after ? job->head_files : job->base_files,
                                path);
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
           (lint_job_takes_files(job) || job->base_files->len == 0 || loses_settings(job, files));
}

LintJobs *lint_plan(const CheckInput *input, const GPtrArray *files, GTree *scripts, GError **error)
{
    g_autoptr(Exemptions) exemptions = exemptions_load(input, error);
    if (exemptions == NULL)
        return NULL;
    g_autoptr(Detector) detector = detector_new(input->view, &input->change->base);
    g_autoptr(LintJobs) jobs = lint_jobs_new();
    g_autoptr(GHashTable) detected = g_hash_table_new(NULL, NULL);
    Planner planner = {detector, scripts, jobs, input->policy->lint == NULL ? detected : NULL};
    FOR_EACH(const LintCommand, configured, input->policy->lint)
        add_configured(jobs, detector, configured);
    FOR_EACH(const ChangedFile, file, files)
        assign(&planner, exemptions, file);
    FOR_EACH(LintJob, job, jobs) {
        if (job->linter != NULL && job->linter->follows_imports && lint_job_takes_files(job))
            importers_add(job, input, files, exemptions);
        if (job->linter != NULL && job->linter->prefers_stubs) {
            drop_stubbed_modules(job->head_files);
            drop_stubbed_modules(job->base_files);
        }
    }
    for (guint i = jobs->len; i-- > 0;) {
        if (is_idle(jobs->pdata[i], files))
            g_ptr_array_remove_index(jobs, i);
    }
    return detector_finish(detector, error) ? g_steal_pointer(&jobs) : NULL;
}

static bool detect_everywhere(const CheckInput *input, const ObjectId *commit, Detector *detector,
                              LintJobs *jobs, GError **error)
{
    g_autoptr(GPtrArray) files = tree_list(input->view, commit, error);
    g_autoptr(Exemptions) exemptions = files != NULL ? exemptions_load(input, error) : NULL;
    if (exemptions == NULL)
        return false;
    g_autoptr(GHashTable) detected = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Planner planner = {detector, NULL, jobs, detected};
    FOR_EACH(const TreeFile, file, files) {
        if (!exemptions_cover(exemptions, file->path))
            detect_for(&planner, file->path, found);
    }
    return true;
}

LintJobs *lint_plan_for_base(const CheckInput *input, GError **error)
{
    const Change *change = input->change;
    const ObjectId *commit = change->kind == CHANGE_PULL ? &change->base : &change->head;
    g_autoptr(Detector) detector = detector_new(input->view, commit);
    g_autoptr(LintJobs) jobs = lint_jobs_new();
    FOR_EACH(const LintCommand, configured, input->policy->lint)
        add_configured(jobs, detector, configured);
    if (input->policy->lint == NULL && !detect_everywhere(input, commit, detector, jobs, error))
        return NULL;
    return detector_finish(detector, error) ? g_steal_pointer(&jobs) : NULL;
}
