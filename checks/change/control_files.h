/* The files that decide how a change is checked, beside those of the known linters. */
#pragma once

#include "checks/project/settings.h"

typedef struct {
    const char *what; /* "The CI workflow" */
    Strings paths;
} ControlFiles;

/* Any edit to these counts, whatever the base exempts. Ends with a row whose `what` is NULL. */
extern const ControlFiles control_files[];

typedef struct {
    const char *tool;
    SettingsFile settings;
} ToolSettings;

/* Test runners and other checkers. Ends with a row whose `tool` is NULL. */
extern const ToolSettings tool_settings[];
