/* Which tests reach each probe, and how far each test can be relied on. */
#pragma once

#include "stages/tests/strength/probed.h"

/* What the probes cannot tell apart is one: a Go test with its subtests, or two of one name. */
typedef struct {
    TestCase test; /* the first of them; its outcome means nothing */
    bool is_touched;
    bool has_passed, has_failed; /* without a mutant, in a run like the head's */
    /* Among the few tests of a control it may lack the others, or the network. */
    unsigned control_failures; /* in a row */
    size_t control_size;       /* how many tests the last one had */
    bool is_flaky;
} TracedTest;

static inline bool traced_test_can_kill(const TracedTest *test)
{
    return test->has_passed && !test->has_failed && !test->is_flaky;
}

typedef struct Traces Traces;

Traces *traces_new(const Suite *suite);
void traces_free(Traces *traces);

void traces_add(Traces *traces, const ProbedRun *run);
/* NULL if no traced run had it. */
TracedTest *traces_find(const Traces *traces, const TestCase *test);
/* Maps each TracedTest that passed or failed in `results` to whether it passed, as a pointer. The
 * caller frees it. */
GHashTable *traces_outcomes(const Traces *traces, const TestResults *results);

/* Whether no traced test has failed. */
bool traces_are_green(const Traces *traces);

bool traces_have(const Traces *traces, int probe);
/* Whether it ran outside any one test too, as on import or in a shared fixture. */
bool traces_are_vague(const Traces *traces, int probe);
/* TracedTest: those seen to run it and, `with_vague`, then those that may. The caller frees it. */
GPtrArray *traces_tests(const Traces *traces, int probe, bool with_vague);
/* Whether it ran no probe, nor did anything that it shares. */
bool traces_show_idle(const Traces *traces, const TracedTest *test);
