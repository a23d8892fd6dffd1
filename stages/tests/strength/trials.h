/* Runs mutants, each with its own tests, beside a control: the same tests with no mutant. */
#pragma once

#include "stages/tests/strength/traces.h"

typedef enum {
    TRIAL_POSTPONED, /* another one ended their process first */
    TRIAL_CUT,       /* there was no time for it */
    TRIAL_ENDED,
    TRIAL_STOPPED, /* it hung, crashed or hit a limit, and the control did not */
} TrialEnd;

typedef struct {
    int mutant;
    GPtrArray *tests; /* TracedTest */
    bool may_bail, needs_process;

    TrialEnd end;
    bool is_shared;       /* it ran in one process with others */
    GHashTable *outcomes; /* as traces_outcomes, of the tests that passed the control; or NULL */
    char *kind;           /* see trace.h; NULL if the mutant never took effect */
} Trial;

/* Takes `tests`. */
Trial *trial_new(int mutant, GPtrArray *tests);
void trial_free(Trial *trial);
/* Of a test that can kill. */
bool trial_has_failure(const Trial *trial);

typedef struct {
    ProbedTree *tree;
    Traces *traces;
    gint64 deadline_ms;   /* by the monotonic clock */
    guint64 allowance_ms; /* trials whose control takes longer are cut */
    bool needs_processes; /* trials in one process have disturbed each other */
} Bench;

/* Runs each Trial, and notes in the tests how they did in the control. With `is_decisive`, trials
 * that share a process are followed by a second control. */
void trials_run(Bench *bench, const GPtrArray *trials, bool is_decisive);
