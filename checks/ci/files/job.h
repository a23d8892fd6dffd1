/* The jobs of a project's CI, in one form for every forge. */
#pragma once

#include "checks/project/tree.h"
#include "gate/base/formats/json_loop.h"

/* Stands in a text for an expression whose value only a run has, such as a secret. */
#define CI_UNKNOWN "${UNKNOWN}"
#define CI_NO_SCRIPT "it is no shell script"

enum {
    CI_FILE_LIMIT = 100,
    CI_JOB_LIMIT = 1000, /* a job counts once for each entry of its matrix */
    CI_STEP_LIMIT = 20000,
    CI_NESTING_LIMIT = 8,
    CI_TEXT_LIMIT = 64 * KIB,
};

typedef struct {
    char *label; /* for people: the action, the step's name or its first line */
    char *uses;  /* OWNER/NAME@REF, or NULL */
    json_t *with;
    char *key; /* the input of that name, which keeps its calls of hashFiles; or NULL */
    char *run; /* or NULL */
    char *dir;
    json_t *env;          /* the workflow's, the job's and its own */
    const char *left_out; /* why it checks no pull request or cannot be read; else NULL */
} CiStep;

/* A job, for one entry of its matrix. A file that has no jobs to offer is a job without a name. */
typedef struct {
    char *file, *name;
    char *entry;    /* "ubuntu-latest, 3.12", or NULL without a matrix */
    char *left_out; /* why gate takes nothing from it, or NULL */
    bool is_unread; /* it may well be a check, but gate cannot tell what it does */
    char *system;   /* "Windows", if it is left out for that */
    char *image;
    json_t *services;  /* a name, to its `image`, `env`, `ports` and `options` */
    GPtrArray *steps;  /* CiStep */
    bool shares_shell; /* a step finds the folder and the variables that the last one left */
} CiJob;

typedef struct {
    const Project *project;
    GPtrArray *jobs; /* CiJob */
    GStrv stages;    /* GitLab's, if it names them */
    size_t files, steps;
} Ci;

Ci *ci_new(const Project *project);
void ci_free(Ci *ci);

/* Past a limit, the last job says so and no more are to be added. */
bool ci_is_full(Ci *ci, const char *file);
CiJob *ci_add_job(Ci *ci, const char *file, const char *name);
void ci_add_unread(Ci *ci, const char *file, const char *name, const char *why);
CiStep *ci_add_step(Ci *ci, CiJob *job, const char *label);

/* Keeps the first reason. */
void ci_job_leave_out(CiJob *job, const char *why);
/* Leaves the job out if the runner's labels name another system than Linux. */
void ci_job_check_system(CiJob *job, const char *labels);
/* Whether a job of this name ships the code, and so does not check it. */
bool ci_name_is_delivery(const char *name);
