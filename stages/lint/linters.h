#pragma once

#include "stages/engine/run.h"

/* Runs the linters that the change calls for. `change_facts` are those of check_change. */
bool linters_run(Run *run, const json_t *change_facts, StageResult *result, GError **error);
