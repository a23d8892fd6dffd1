/* The files that `gate init` writes. The caller frees each text. */
#pragma once

#include "stages/run.h"

/* A short, commented policy from what the project at the run's base shows. */
char *starter_policy(Run *run, GError **error);

/* A workflow with the fewest rights, which uses `action` (OWNER/NAME@REF). */
char *starter_workflow(const char *action, bool for_gitea);
