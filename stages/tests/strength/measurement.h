/* Traces a suite's tests in widening circles and tries its mutants, beside the head's own run where
 * that is safe. */
#pragma once

#include "stages/tests/strength/mutation.h"

typedef struct Measurement {
    const Suite *suite;
    LogicPlan *logic; /* NULL if the change could not be read; then so are the next three */
    ProbedTree *tree;
    Traces *traces;
    Mutation *mutation;
    bool is_whole; /* all the tests of this machine have been traced */
    char *doubt;   /* why what was not seen to run may have run after all, or NULL */

    GPtrArray *circles; /* the Selection that are still to be traced, the widest first */
    guint64 traced_ms;
    size_t traced_cases;
    GThread *thread;
} Measurement;

/* `head` may still be queued. */
Measurement *measurement_start(const Suite *suite, const TestRun *head);
/* Once the head's run has been judged. */
void measurement_finish(Measurement *self);
void measurement_free(Measurement *self);

/* Why a function cannot be measured at all, or NULL. */
const char *measurement_obstacle(const Measurement *self, const ChangedFunction *function);
/* False only if the test is known to run none of the changed functions. */
bool measurement_may_run_change(const Measurement *self, const TestCase *test);
