#pragma once

#include "checks/lint/results/outcome.h"

/* Turns the paths that a linter wrote into paths of the commit. One that names no file there
 * becomes NULL, and moves into the message. */
void diagnostics_resolve(DiagnosticList *diagnostics, const LintOutput *run);
