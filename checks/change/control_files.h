/* The files that decide how a change is checked, beside the settings of tools. */
#pragma once

#include "gate/base/list.h"

typedef struct {
    const char *what; /* "The CI workflow" */
    Strings paths;
} ControlFiles;

/* Any edit to these counts, whatever the base exempts. Ends with a row whose `what` is NULL. */
extern const ControlFiles control_files[];
