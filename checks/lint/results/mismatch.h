#pragma once

#include "checks/check.h"

/* Tells whether the linter that ran is not the one that the project uses: it has another version
 * than the base pins, or cannot read the base's settings.
 *
 * Arguments: `linter`, `dir`, `tested` (the commit) and, once they are asked for, `head` and
 * `base`: the folder of a run of the linter with `--version` on that side.
 *
 * Facts: `needs`, which is "head" or "base"; or else any `doubt`, which says what to do too. */
extern const Check check_lint_mismatch;
