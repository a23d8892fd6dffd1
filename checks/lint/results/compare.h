#pragma once

#include "checks/check.h"

enum { LINT_FINDING_LIMIT = 10000 };

/* Turns what one linter reported on the head, and not on the base, into findings.
 *
 * Arguments: `name`, `linter` (if it is a known one), `format`, `has_report`, `dir`, `takes_files`,
 * `chains` (see invocation_chains_linter), `tested` (the commit), `base_has_files`, and the runs
 * `head` and, once it is made, `base`, each with `folder`, `workspace`, `batches` and any `limit`
 * or `denial`.
 *
 * Facts: `needs_base`, if nothing can be said until the base is run; else `new` and `old`, which
 * are counts, and `complete`. */
extern const Check check_lint_compare;
