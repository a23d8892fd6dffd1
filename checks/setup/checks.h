#pragma once

#include "checks/check.h"

/* Which projects' packages the checks of a change need, and how each side installs them. Takes
 * `tested` (the commit for tests, if they run), `lint` and `everything`; gives `installs`. */
extern const Check check_setup_plan;

/* Reads the log in `folder`, or the part about install `number`. Gives `excerpt` and `complaint`,
 * and perhaps the `package` at fault and the first of `hosts` that it names. */
extern const Check check_setup_failure;

/* Reads the log in `folder` of a test command that ran as it is written. Gives what it finds of:
 * the `count` of tests, a loopback `port` that refused, and a `variable` that was missed. */
extern const Check check_bare_log;
