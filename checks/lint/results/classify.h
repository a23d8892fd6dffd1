#pragma once

#include "checks/lint/linters/linter.h"

/* Applies what the linter's row knows of its diagnostics: which are warnings, doubtful or fatal. */
void diagnostics_classify(DiagnosticList *diagnostics, const Linter *linter);
