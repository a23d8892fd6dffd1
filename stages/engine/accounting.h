/* Opens and closes the report's account of the changed files. In between, stages add to it with
 * run_record_check. */
#pragma once

#include "stages/engine/run.h"

void accounting_open(Run *run);
/* Gives a reason to each file that no linter or test suite has checked. */
void accounting_close(Run *run);
