/* The hooks of the base's pre-commit file. gate has no network to fetch a hook's repository from,
 * so it runs the installed tool for the hooks that it knows. */
#pragma once

#include "checks/lint/plan/commands.h"

/* The command of a hook that gate knows by its id, or NULL. */
const char *hooks_known_command(const char *id);

/* Adds a job for each hook, with an obstacle if gate cannot run it. A linter that runs beside a
 * manifest gets no job, and is added to `named`. */
void hooks_add_jobs(LintJobs *jobs, Detector *detector, GPtrArray *named);
