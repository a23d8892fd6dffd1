#include "checks/lint/linters/job.h"

#include "gate/base/glob.h"
#include "gate/base/regex.h"

static void lint_job_free(void *data)
{
    LintJob *job = data;
    g_free(job->name);
    g_free(job->settings_path);
    g_free(job->dir);
    g_free(job->command);
    g_free(job->fix);
    g_free(job->witness);
    g_clear_pointer(&job->hook_files, g_regex_unref);
    g_clear_pointer(&job->hook_exclude, g_regex_unref);
    g_strfreev(job->hook_types);
    g_clear_pointer(&job->excluded_pattern, g_regex_unref);
    g_ptr_array_unref(job->excluded);
    g_ptr_array_unref(job->head_files);
    g_ptr_array_unref(job->base_files);
    g_ptr_array_unref(job->importers);
    g_free(job);
}

LintJobs *lint_jobs_new(void)
{
    return g_ptr_array_new_with_free_func(lint_job_free);
}

LintJob *lint_jobs_add(LintJobs *jobs, const char *name, const char *dir, const char *command)
{
    LintJob *job = g_new0(LintJob, 1);
    job->name = g_strdup(name);
    job->dir = g_strdup(dir);
    job->command = g_strdup(command);
    job->excluded = g_ptr_array_new_with_free_func(g_free);
    job->head_files = g_ptr_array_new();
    job->base_files = g_ptr_array_new();
    job->importers = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(jobs, job);
    return job;
}

bool lint_job_excludes(const LintJob *job, const char *path)
{
    if ((job->hook_files != NULL && !regex_finds(job->hook_files, path)) ||
        (job->hook_exclude != NULL && regex_finds(job->hook_exclude, path)) ||
        (job->hook_types != NULL && !glob_match_paths((Strings)job->hook_types, path)))
        return true;
    const char *within = path + strlen(job->dir);
    FOR_EACH(const char, pattern, job->excluded) {
        if (glob_match_path(pattern, within))
            return true;
    }
    g_autofree char *rooted = g_strconcat("/", within, NULL);
    for (size_t end = 2; job->excluded_pattern != NULL && rooted[end - 1] != '\0'; end++) {
        if ((rooted[end - 1] == '/' || rooted[end] == '\0') &&
            regex_finds_in(job->excluded_pattern, rooted, end))
            return true;
    }
    return false;
}

bool lint_job_takes_files(const LintJob *job)
{
    return strstr(job->command, "{files}") != NULL;
}

char *lint_command_with_files(const char *command, const char *replacement)
{
    GString *filled = g_string_new(command);
    g_string_replace(filled, "\"{files}\"", "{files}", 0);
    g_string_replace(filled, "'{files}'", "{files}", 0);
    g_string_replace(filled, "{files}", replacement, 0);
    return g_strstrip(g_string_free(filled, FALSE));
}

char *lint_job_argument(const LintJob *job, const char *path)
{
    /* A name that starts with `-`, `+` or `@` would be read as an option, or a file of options. */
    const char *within = path + strlen(job->dir);
    bool plain = g_ascii_isalnum(within[0]) || within[0] == '.' || within[0] == '_';
    return g_strconcat(plain ? "" : "./", within, NULL);
}
