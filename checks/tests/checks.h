/* The test stages' checks. Commits are passed as hex, and folders are written from the top. */
#pragma once

#include "checks/check.h"

/* Takes `tested`, the commit that the head's commands run on. Gives `edits` (see edits.h),
 * `untested` (a changed source file that no suite reaches, with the policy line `advice`), `idle`
 * (the names of the suites that the change does not concern), `gone` (of those whose folder it
 * deletes) and
 * `suites`, each with the members of overlay.h and:
 *   index, name, run, dir    as in FoundSuite
 *   head, base               invocations
 *   units                    every unit that is known on either side
 *   to_base, to_head         for a unit of one side, its name on the other, or null
 *   focus                    see ranking.h */
extern const Check check_test_plan;

/* Gives the base's `suites`: {name, run, dir, program}. */
extern const Check check_test_detect;

/* Reads what one command left. Takes `folder`, `workspace`, `dir`, `commit`, `runner`, `units`,
 * `status`, `stopped` (by a limit), `collected` (its reports are in the tree) and `partial` (a bad
 * status alone means nothing, as when coverage falls short). Gives TestResults. */
extern const Check check_test_results;

/* Takes `folder`, `workspace`, `dir`, `commit` and the `file` that the command wrote. Raises
 * `test/uncovered`, and gives `uncovered`: for each such path, its lines. */
extern const Check check_test_coverage;
