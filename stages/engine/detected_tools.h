/* What gate detects in a project, for `gate init` and `gate doctor`. Each looks at the base, and
 * gives the policy's own commands where it has some. */
#pragma once

#include "stages/engine/run.h"

typedef struct {
    char *name;    /* "ruff" */
    char *command; /* as a policy would write it: "ruff check" */
    char *dir;     /* NULL for the top */
    char *program; /* what must be installed for it to start: "ruff" */
    bool optional; /* if it is not installed, it is named as not run and holds nothing */
} DetectedTool;

/* A GPtrArray that owns its DetectedTool. */
GPtrArray *detected_tools_new(void);
void detected_tools_add(GPtrArray *tools, const char *name, const char *command, const char *dir,
                        const char *program);
