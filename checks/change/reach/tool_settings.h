/* Every file of settings whose edits need review: those of the linters and test runners that gate
 * drives, and of the common linters, formatters, coverage tools and task runners that it does not.
 */
#pragma once

#include "checks/project/settings.h"

typedef struct {
    const char *tool;
    const SettingsFile *row;
} ToolSettings;

/* Ends with a NULL row. */
const ToolSettings *tool_settings(void);

/* False for ordinary source files, prose and pictures, which spares trying each row on them. */
bool tool_settings_may_be_in(const char *path);
