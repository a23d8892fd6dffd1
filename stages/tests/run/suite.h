/* One test suite of a run, as the focused and the broad stage share it. */
#pragma once

#include "checks/tests/plan/test_plan.h"
#include "stages/tests/run/scenario.h"

typedef struct {
    Run *run;
    const SuitePlan *plan;
    TestSuite settings;
    /* By whose code, then by whose tests. The head is merged into the base; after a conflict the
     * base is the merge base. The two mixed ones are unset if there is nothing to mix. */
    ObjectId commits[SIDE_BASE + 1][SIDE_BASE + 1];
    Selection *shard; /* what this machine runs */
    Selection *focus; /* what of that runs first */

    GPtrArray *runs;   /* TestRun */
    unsigned attempts; /* the last that a rerun has used */
    GTree *failures;   /* the FailureClass of each test id that has a finding */
    GTree *causes;     /* those of inconclusive failures that have one */
    bool is_broken, could_not_run;
    bool is_excused;        /* from having to run: it has a `test/unavailable` */
    const TestRun *focused; /* once the focused stage is over, the run that it reported; or NULL */
    const TestRun *built;   /* the run whose snapshot others start from, or NULL */
    /* What the head's tests were compared with, to see that none is lost. */
    enum { COMPARED_NOTHING, COMPARED_OLD_TESTS, COMPARED_BASE } compared;
    _Atomic guint64 base_limit_ms, proof_limit_ms; /* see time_limit.h; 0 until they are known */
    const TestRun *proof_run; /* the head's tests on the base's code, or NULL */
    bool is_only_reworded;    /* its source changes only in names, comments and layout */
    char *proof;              /* a sentence, once a test proves the change */

    /* These belong to the stage that is running. */
    StageId stage;
    const TestRun *head; /* the run that the stage reports, or NULL */
    FindingList *findings;
    GTree *finding_counts;
    json_t *details;                 /* what analyses add to the suite's entry in the report */
    struct Measurement *measurement; /* of coverage and mutants, while the analyses run; or NULL */
    json_t *behavior; /* what comparing it with the base takes (see behavior/planning.h), or NULL */
    GError *error;
} Suite;

/* `number` counts the run's suites from 0. Borrows `plan`. */
Suite *suite_new(Run *run, const SuitePlan *plan, size_t number, GError **error);
void suite_free(Suite *suite);
void suite_start_stage(Suite *suite, StageId stage);

static inline Scenario suite_scenario(const Suite *suite, Side code, Side tests,
                                      Selection *selection)
{
    return (Scenario){suite->commits[code][tests], code, tests, selection};
}

static inline Scenario suite_on_base(const Suite *suite, Selection *selection)
{
    return suite_scenario(suite, SIDE_BASE, SIDE_BASE, selection);
}

static inline bool suite_tests_changed(const Suite *suite)
{
    return suite->plan->old_tests->len > 0;
}

static inline bool suite_is_probed(const Suite *suite)
{
    return suite->plan->source_changed && suite->run->policy->strength.coverage;
}

/* The name that people know the base by. */
static inline const char *suite_base_name(const Suite *suite)
{
    return suite->run->change->base_name;
}

/* Whether no stage comes after the one that is running. */
static inline bool is_last_test_stage(const Run *run, StageId stage)
{
    return stage == STAGE_BROAD || !run->options.selected[STAGE_BROAD];
}

/* The least that the runner can be asked for that holds these TestCase, or else `scope`. The caller
 * frees it. */
Selection *suite_narrow(const Suite *suite, const GPtrArray *tests, Selection *scope);

/* The same for those of the run's tests that the change adds or edits; `scope` if there is none. */
Selection *suite_narrow_to_touched(const Suite *suite, const TestRun *run, Selection *scope);

/* "`test_total`", or for a case without a name its unit or its suite. The caller frees it. */
char *test_title(const Suite *suite, const TestCase *test);
