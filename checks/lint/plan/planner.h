/* Makes the jobs, each when a path first calls for it. */
#pragma once

#include "checks/lint/plan/commands.h"

typedef struct {
    Detector *detector;
    GTree *scripts;
    LintJobs *jobs;
    bool detects;     /* the policy has no list, or `auto` in it */
    guint standing;   /* the first so many jobs are there whatever changes */
    GPtrArray *named; /* the Linter that hooks name, and that have no job of theirs */
    GTree *made;      /* "how linter folder" to an array of the jobs that were made for it */
} Planner;

void planner_clear(Planner *planner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planner, planner_clear)

/* `files` are the ChangedFile, or NULL for all. The caller sets `scripts` first. */
bool planner_start(Planner *planner, const CheckInput *input, const ObjectId *base,
                   const GPtrArray *files, GError **error);
/* Adds the jobs that may concern a path to `all`, which borrows them. */
void planner_find_jobs(Planner *planner, const char *path, GPtrArray *all);
bool planner_job_checks(const Planner *planner, const LintJob *job, const char *path);
/* Hands the jobs over. */
LintJobs *planner_finish(Planner *planner, GError **error);
