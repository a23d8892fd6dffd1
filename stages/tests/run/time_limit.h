/* The base's code gets a few times as long as the head's took, so that a change that fixes an
 * endless loop does not wait for the whole `timeout`. */
#pragma once

#include "stages/tests/run/suite.h"

/* Call it as each run ends. */
void time_limit_learn(Suite *suite, const TestRun *run);
/* For Command.lowered_timeout_ms; NULL if the scenario has the head's code. */
const _Atomic guint64 *time_limit_of(const Suite *suite, const Scenario *scenario);
