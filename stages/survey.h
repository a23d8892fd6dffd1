/* What gate detects in a project, for `gate init` and `gate doctor`. Each looks at the base, and
 * gives the policy's own commands where it has some. */
#pragma once

#include "stages/run.h"

typedef struct {
    char *name;    /* "ruff" */
    char *command; /* as a policy would write it: "ruff check" */
    char *dir;     /* NULL for the top */
    char *program; /* what must be installed for it to start: "ruff" */
} SurveyedTool;

/* A GPtrArray that owns its SurveyedTool. */
GPtrArray *surveyed_tools_new(void);
void surveyed_tools_add(GPtrArray *tools, const char *name, const char *command, const char *dir,
                        const char *program);

GPtrArray *survey_linters(Run *run, GError **error);
GPtrArray *survey_test_suites(Run *run, GError **error);
/* The hosts that `setup` may reach by default. */
GStrv survey_setup_hosts(Run *run, GError **error);
