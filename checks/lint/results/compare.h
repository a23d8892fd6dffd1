#pragma once

#include "checks/check.h"

enum { LINT_FINDING_LIMIT = 10000 };
/* For a file that is fixed, before and after. */
#define LINT_FIX_FILE_LIMIT (2 * MIB)

/* Turns what one linter reported on the head, and not on the base, into findings.
 *
 * Arguments: `name`, `linter` (if it is a known one), `format`, `has_report`, `dir`, `takes_files`,
 * `chains` (see invocation_chains_linter), `tested` (the commit), `base_has_files`, the
 * job's `origin`, `optional`, `uncalled` and `warnings_fail`, `fixes` (the command for each file
 * that it formats), and the runs `head` and, once it is made, `base`, each with `folder`,
 * `workspace`, `batches` and any `limit` or `denial`. `wants_fixes` asks for `fixes`, and `fixed`
 * names the commit that `head` ran on if that is `tested` with some of them.
 *
 * Facts: `needs_base`, if nothing can be said until the base is run; else `new` and `old`, which
 * are counts, `complete`, and why it was `not_run`. Each of `fixes` has the index of its
 * `finding`, and `edits` to that one's file: [start, end, text], in bytes and in base64. */
extern const Check check_lint_compare;
