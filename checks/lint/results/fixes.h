/* Turns what a tool offers into the `fixes` of check_lint_compare. Each function does nothing
 * unless those are wanted. */
#pragma once

#include "checks/lint/results/comparison.h"

/* The finding that was added last is of this diagnostic, which must last until fixes_add_noted. */
void fixes_note(LintComparison *comparison, const Diagnostic *diagnostic);
void fixes_add_noted(LintComparison *comparison);

/* The finding that was added last is fixed by these `rewrites`, from `original` to `formatted`. */
void fixes_add_rewrites(LintComparison *comparison, const Blob *original, const Blob *formatted,
                        const Hunks *rewrites);
