#include "stages/tests/run/time_limit.h"

enum { FACTOR = 5, FLOOR_SECONDS = 20, SECOND = 1000 };
/* A change to nothing but tests may be one that makes them much faster. */
enum { TESTS_ONLY_FACTOR = 6 };

void time_limit_learn(Suite *suite, const TestRun *run)
{
    if (!scenario_is_on(&run->scenario, SIDE_HEAD) || run->scenario.attempt > 0 ||
        run->command == NULL || run->results == NULL || !test_run_is_complete(run))
        return;
    guint64 limit = MAX(FACTOR * test_run_duration_ms(run) / SECOND, FLOOR_SECONDS) * SECOND;
    suite->proof_limit_ms = limit;
    /* A test that fails may do so long before it would have passed. */
    if (run->results->counts[OUTCOME_FAILED] == 0 &&
        json_equal(run->scenario.selection, suite->shard))
        suite->base_limit_ms =
            limit * (suite->plan->mixes || !suite_tests_changed(suite) ? 1 : TESTS_ONLY_FACTOR);
}

const _Atomic guint64 *time_limit_of(const Suite *suite, const Scenario *scenario)
{
    if (scenario->code == SIDE_HEAD)
        return NULL;
    return scenario->tests == SIDE_HEAD ? &suite->proof_limit_ms : &suite->base_limit_ms;
}
