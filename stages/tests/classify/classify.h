/* Whose failure is it? Decided from the runs so far. Nothing here starts one. */
#pragma once

#include "stages/tests/run/scenario.h"

/* What is known of one failure. "Alone" is with only the other failed tests; "together" is with all
 * that ran when it failed. A run that has not been made is NULL. */
typedef struct {
    const TestCase *test;
    const TestRun *run; /* in which it failed */
    unsigned retries;
    bool narrowed; /* alone is less than together */
    bool is_final; /* no later stage will look at it */

    GPtrArray *alone, *together; /* TestRun: the reruns on its own tree */
    const TestRun *base_alone, *base_together, *base_whole;
    bool renamed;                /* the base may have it under another id */
    const TestCase *old_failure; /* its failure under that id in `base_together`, or NULL */
    bool id_varies;              /* from run to run, as with a random parameter */

    /* How many runs alone may be spent on telling an old flaky test from a new race; or 0. */
    unsigned samples;
    GPtrArray *base_reruns_alone, *base_reruns_together; /* TestRun */
} TestHistory;

typedef enum {
    FAILURE_UNDECIDED,    /* it needs another run, or is left to the later stage */
    FAILURE_INCONCLUSIVE, /* the comparison with the base says too little */
    FAILURE_BROKEN,
    FAILURE_DIFFERENT, /* the base fails too, but in another way */
    FAILURE_FLAKY,
    FAILURE_MADE_FLAKY, /* it fails often here, and never on the base */
    FAILURE_PREEXISTING,
} FailureClass;

typedef enum {
    NEXT_NONE,
    NEXT_ALONE,    /* `base_alone`, and `reruns` for `alone` */
    NEXT_TOGETHER, /* one more */
    NEXT_BASE_TOGETHER,
    NEXT_BASE_WHOLE,
    NEXT_BASE_AGAIN, /* `reruns` for `base_reruns_together` if it passes alone, else for the other
                      */
} NextScenario;

/* Why a failure is inconclusive. */
typedef enum {
    DOUBT_NONE,
    DOUBT_NEW_NEEDS_SANDBOX,
    DOUBT_NEW_NEEDS_TOOL,
    DOUBT_NOT_INSTALLED, /* the dependencies have changed */
    DOUBT_INSTALL_FAILED,
    DOUBT_BOTH_NEED_MODULE,
    DOUBT_BOTH_NEED_TOOL,
    DOUBT_BOTH_NEED_SANDBOX,
    DOUBT_BASE_DENIED,
    DOUBT_BASE_BORROWED_DEPENDENCIES,
    DOUBT_BASE_NOT_REACHED,
    DOUBT_BOTH_FAIL_AS_A_WHOLE,
    DOUBT_BASE_MOSTLY_FAILS,
} Doubt;

typedef struct {
    const TestCase *test;
    FailureClass class;
    NextScenario next;
    unsigned reruns;
    Doubt doubt;
    const char *missing;     /* the module or tool that the doubt is about, or NULL */
    unsigned runs, failures; /* on the tree where it failed */
    bool passes_alone;       /* and so is judged by the runs together */
    const TestRun *base;     /* the run on the base that decided */
    const TestCase *on_base; /* what that says of it; NULL if it is new */
} Decision;

Decision test_classify(const TestHistory *history);
