/* Pairs the functions and statements of the head with the base's, wherever they have moved. */
#pragma once

#include "checks/tests/logic/changes.h"

typedef struct {
    bool in_functions;
    bool outside_functions; /* or in a file that was not read; a deleted function counts too */
    bool moves;             /* a function has another name or file */
} Differences;

/* Sets `change` and `new_line` in each SourceChange's `after`. */
Differences pairing_compare(const GPtrArray *files);
