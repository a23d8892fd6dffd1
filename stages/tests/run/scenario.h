/* What to run, and what came of it. */
#pragma once

#include "checks/tests/reports/test_results.h"
#include "checks/tests/runners/selection.h"
#include "stages/exec/command.h"

/* Some of a suite's tests on one tree. Equal scenarios run only once. */
typedef struct {
    ObjectId commit;
    /* Whose code it has, and so whose `setup`; and whose tests, and so whose command. */
    Side code, tests;
    Selection *selection; /* units go by the head's names */
    unsigned attempt;     /* tells a rerun from the runs before it */
} Scenario;

/* How a run saves work. Its results count only if they are the expected ones. */
typedef enum {
    SHORTCUT_NONE,
    SHORTCUT_INCREMENTAL, /* see incremental.h */
    SHORTCUT_REFUSED,     /* it has tried one, and now goes without */
} Shortcut;

typedef struct {
    Scenario scenario;
    CommandResult *command; /* NULL if the tree has none of the selected tests */
    TestResults *results;   /* NULL until it has run */
    GError *error;
    Shortcut shortcut;
    gint64 saved_ms; /* what an earlier run took for the work that this one is spared */
} TestRun;

static inline bool scenario_is_on(const Scenario *scenario, Side side)
{
    return scenario->code == side && scenario->tests == side;
}

static inline bool scenario_equal(const Scenario *one, const Scenario *other)
{
    return object_id_equal(&one->commit, &other->commit) && one->code == other->code &&
           one->tests == other->tests && one->attempt == other->attempt &&
           json_equal(one->selection, other->selection);
}

/* The policy key of the limit that stopped it, or NULL. */
static inline const char *test_run_limit(const TestRun *run)
{
    return run->command != NULL ? run->command->limit : NULL;
}

/* About what it would take by itself. It has a command. */
static inline gint64 test_run_duration_ms(const TestRun *run)
{
    return run->command->duration_ms + run->saved_ms;
}

static inline bool test_run_finished(const TestRun *run)
{
    return run->results->cut_short == NULL && test_run_limit(run) == NULL;
}

/* Whether its silence about a test can be believed. */
static inline bool test_run_is_complete(const TestRun *run)
{
    return test_run_finished(run) && (run->command == NULL || run->results->cases->len > 0);
}

/* How many tests passed or failed. */
static inline size_t test_run_count(const TestRun *run)
{
    return run->results->counts[OUTCOME_PASSED] + run->results->counts[OUTCOME_FAILED];
}

static inline bool test_run_borrowed_dependencies(const TestRun *run)
{
    return run->command != NULL && run->command->borrowed_dependencies;
}
