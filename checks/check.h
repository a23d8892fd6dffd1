/* A check reads a change's bytes, or what its commands wrote. It runs in a worker: a fresh process
 * with no environment and no network, which can read files and start threads but not write. */
#pragma once

#include "gate/base/pipes.h"
#include "gate/core/finding.h"
#include "gate/git/view.h"
#include "gate/policy/policy.h"

typedef struct {
    View *view;
    const Change *change;
    const Policy *policy;
    const json_t *arguments; /* from the stage; an object */
} CheckInput;

typedef struct {
    FindingList *findings;
    json_t *facts; /* an object for the stage, which must trust it no more than the change */
} CheckOutput;

typedef struct {
    const char *name;
    /* On false the stage ends in an error; findings made so far are kept. For one file that cannot
     * be checked, add `gate/incomplete` and go on. */
    bool (*run)(const CheckInput *input, CheckOutput *output, GError **error);
} Check;

/* Where a worker has the pipes that its stage has given it. */
static inline PipeEnds check_pipes(size_t index)
{
    int first = STDERR_FILENO + 1 + 2 * (int)index;
    return (PipeEnds){first, first + 1};
}

/* What one folder of checks brings. */
typedef struct {
    void (*add_rules)(RuleSet *rules);
    const Check *const *checks; /* ends with NULL */
} CheckFamily;
