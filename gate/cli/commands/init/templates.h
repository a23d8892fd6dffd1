/* The files that `gate init` writes. The caller frees each text. */
#pragma once

#include "stages/engine/run.h"

/* A short, commented policy from what the project at the run's base shows. */
char *template_policy(Run *run, GError **error);

/* A workflow with the fewest rights, which uses `action` (OWNER/NAME@REF). */
char *template_workflow(const char *action, bool for_gitea);
