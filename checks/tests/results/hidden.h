/* What a failing test may have kept from running or from counting. It matters when the base has
 * that failure too: an old failure must excuse nothing but itself. */
#pragma once

#include "checks/project/tree.h"
#include "checks/tests/runners/runner.h"

typedef struct {
    const Invocation *invocation;
    const TestResults *results;
    const Project *project;
    const char *dir;
    Strings units; /* those that were to run */
    int status;
} FailedRun;

Hidden hidden_by_failure(const FailedRun *run);
