/* The evidence's patch. One fix can stand in another's way or call for a next one, as a removed
 * import leaves blank lines for the formatter. So the tools run again on the fixed files, until
 * they offer nothing more; that also shows which findings are really gone. */
#pragma once

#include "stages/lint/linter_run.h"

/* `linters` are the LinterRun that have run on `tested`. Attaches the patch, if there is one, and
 * marks the findings that it fixes. Whatever goes wrong only leaves a file out of it. */
void fix_rounds_run(Run *run, GArray *linters, const ObjectId *tested);
