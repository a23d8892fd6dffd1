/* One run of some of a suite's tests on one tree. Trials are queued, then run side by side. */
#pragma once

#include "stages/exec/command.h"
#include "stages/tests/suite.h"

struct Trial {
    Suite *suite;
    TreeKind tree;
    Selection *selection;
    bool done;
    CommandResult *command; /* NULL if the tree has none of the selected tests */
    TestResults *results;
    GError *error;
};

/* The suite owns its trials. */
Trial *trial_queue(Suite *suite, TreeKind tree, Selection *selection);
/* The same, unless such a trial is already queued or done. */
Trial *trial_share(Suite *suite, TreeKind tree, Selection *selection);
void trial_free(Trial *trial);

/* Runs what is queued. False if a command could not be run, or its results could not be read. */
bool trials_run(Suite *suite, GError **error);

/* The policy key of the limit that stopped it, or NULL. */
static inline const char *trial_limit(const Trial *trial)
{
    return trial->command != NULL ? trial->command->limit : NULL;
}

static inline bool trial_ran_through(const Trial *trial)
{
    return trial->results->cut_short == NULL && trial_limit(trial) == NULL;
}

/* How many tests passed or failed. */
static inline size_t trial_count_ran(const Trial *trial)
{
    return trial->results->counts[OUTCOME_PASSED] + trial->results->counts[OUTCOME_FAILED];
}

/* What a check needs to find the trial's files: `folder`, `workspace`, `dir` and `commit`. The
 * caller owns it. */
json_t *trial_arguments(const Trial *trial);
