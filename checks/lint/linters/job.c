#include "checks/lint/linters/job.h"

static void lint_job_free(void *data)
{
    LintJob *job = data;
    g_free(job->name);
    g_free(job->settings_path);
    g_free(job->dir);
    g_free(job->command);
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
