/* The test stages' checks. Commits are passed as hex, and folders are written from the top. */
#pragma once

#include "checks/check.h"

/* Takes `tested`, the commit that the head's commands run on, and perhaps `everything`, for all
 * suites whatever the change touches. Gives what test_plan_decode reads. */
extern const Check check_test_plan;

/* Gives the base's `suites`: {name, run, dir, program}. */
extern const Check check_test_detect;

/* Reads what one command left. Takes `folder`, `workspace`, `dir`, `commit`, `invocation`,
 * `selection`, `units`, `coverage` (a file that is no report), `status`, `stopped` (by a limit),
 * `collected` (its reports are in the tree) and `partial` (a bad status alone means nothing, as
 * when coverage falls short). Gives TestResults and, for an instrumented selection, what trace.h
 * reads. */
extern const Check check_test_results;

/* Takes `folder`, `workspace`, `dir`, `commit`, the suite's changed `paths` and the `file` that the
 * command wrote. Raises `test/uncovered`, and gives `uncovered` and `covered`: for each path, its
 * changed lines. */
extern const Check check_test_coverage;

/* Takes `commit`, `dir`, `invocation`, the changed `paths` that the suite checks, and the sandbox's
 * `out_folder`. Gives what logic_plan_decode reads. */
extern const Check check_test_logic;

/* Takes `commit`, `dir`, `paths` and `out_folder` as above, the `test_path` of one of the suite's
 * test files, the names of the variables `granted` to tests, and the `risks` to reproduce: {rule,
 * path, line}. Gives the files, each {path, insertions}, of the `recording` and of the drivers'
 * `head` and `base`; whether `tests_import`; and the `search`, for the next check. */
extern const Check check_behavior_plan;

/* Talks to the drivers of the head and the base. search/search.h has what it takes and gives. */
extern const Check check_behavior_search;
