/* Where units run apart, as Go's packages do, one that has just run with the same files is not run
 * again: its results carry over from the focused tests to the whole suite, and from there to the
 * old tests. That holds only while no test leaves a file behind for another to meet. */
#pragma once

#include "stages/tests/run/suite.h"

/* Whether the suite's runs may give or take results. */
bool carry_over_applies(const Suite *suite);

/* The units of the scenario that still have to run, or NULL for all. The caller frees it. */
Selection *carry_over_rest(const Suite *suite, const Scenario *scenario);
/* Adds the other units' results to a run of `rest`. False if it has to run whole after all. */
bool carry_over_complete(const Suite *suite, TestRun *run, const Selection *rest);
