/* Runs that start from the head's build, so that only what differs is compiled.
 *
 * That build is the change's work. It is taken before any test has run, and serves only trees whose
 * run executes the change's code or tests anyway. The base never gets it, nor does a rerun. A
 * result that could hold the change is had again from a clean build. */
#pragma once

#include "stages/tests/run/suite.h"

bool incremental_applies(const Suite *suite);
/* Whether the head's run of this scenario is to leave the build that others start from. */
bool incremental_wants_snapshot(const Suite *suite, const Scenario *scenario);

/* Whether the scenario may start from that build, as far as can be told without it. */
bool incremental_may_serve(const Suite *suite, const Scenario *scenario);
/* A `build` for a command on `commit` with the side's `setup`, or NULL. The caller frees it. */
GTree *incremental_start(const Suite *suite, const ObjectId *commit, Side side);

/* Whether the results of such a run are what an honest fix gives. The runs beside it are done. */
bool incremental_is_as_expected(const Suite *suite, const TestRun *run);
