#include "checks/ci/files/job.h"

#include "gate/base/regex.h"

enum { LABEL_LIMIT = 72 };

static void step_free(void *data)
{
    CiStep *step = data;
    g_free(step->label);
    g_free(step->uses);
    g_free(step->key);
    g_free(step->run);
    g_free(step->dir);
    json_decref(step->with);
    json_decref(step->env);
    g_free(step);
}

static void job_free(void *data)
{
    CiJob *job = data;
    g_free(job->file);
    g_free(job->name);
    g_free(job->entry);
    g_free(job->left_out);
    g_free(job->system);
    g_free(job->image);
    json_decref(job->services);
    g_ptr_array_unref(job->steps);
    g_free(job);
}

Ci *ci_new(const Project *project)
{
    Ci *ci = g_new(Ci, 1);
    *ci = (Ci){project, g_ptr_array_new_with_free_func(job_free)};
    return ci;
}

void ci_free(Ci *ci)
{
    g_ptr_array_unref(ci->jobs);
    g_strfreev(ci->stages);
    g_free(ci);
}

bool ci_is_full(Ci *ci, const char *file)
{
    static const char why[] = "there are more files, jobs or steps than gate reads";
    if (ci->jobs->len < CI_JOB_LIMIT && ci->steps < CI_STEP_LIMIT && ci->files <= CI_FILE_LIMIT)
        return false;
    const CiJob *last = list_at(ci->jobs, ci->jobs->len - 1);
    if (last == NULL || !text_equal(last->left_out, why))
        ci_add_unread(ci, file, NULL, why);
    return true;
}

CiJob *ci_add_job(Ci *ci, const char *file, const char *name)
{
    CiJob *job = g_new(CiJob, 1);
    *job = (CiJob){g_strdup(file), name != NULL ? text_clip(name, LABEL_LIMIT) : NULL,
                   .services = json_object(), .steps = g_ptr_array_new_with_free_func(step_free)};
    g_ptr_array_add(ci->jobs, job);
    return job;
}

void ci_add_unread(Ci *ci, const char *file, const char *name, const char *why)
{
    CiJob *job = ci_add_job(ci, file, name);
    job->is_unread = true;
    ci_job_leave_out(job, why);
}

CiStep *ci_add_step(Ci *ci, CiJob *job, const char *label)
{
    g_autofree char *line = regex_capture(REGEX("(?m)^[ \\t]*+([^#\\s].*+)"), label);
    CiStep *step = g_new(CiStep, 1);
    *step = (CiStep){text_clip(line ?: "(empty)", LABEL_LIMIT), .dir = g_strdup(".")};
    g_ptr_array_add(job->steps, step);
    ci->steps++;
    return step;
}

void ci_job_leave_out(CiJob *job, const char *why)
{
    if (job->left_out == NULL)
        job->left_out = g_strdup(why);
}

void ci_job_check_system(CiJob *job, const char *labels)
{
    const char *system = regex_finds(REGEX("(?i)windows|\\bwin\\b"), labels)    ? "Windows"
                         : regex_finds(REGEX("(?i)mac-?os|osx|darwin"), labels) ? "macOS"
                         : regex_finds(REGEX("(?i)\\barm(64)?\\b"), labels)     ? "ARM"
                                                                                : NULL;
    if (system == NULL || job->left_out != NULL)
        return;
    job->system = g_strdup(system);
    text_setf(&job->left_out, "it runs on %s", system);
}

bool ci_name_is_delivery(const char *name)
{
    return regex_finds(REGEX("(?i)release|deploy|publish"), name) &&
           !regex_finds(REGEX("(?i)test|lint|check"), name);
}
