#pragma once

#include "checks/tests/runners/runner.h"
#include "gate/policy/sections/test.h"

/* Finds the runner in a suite's command, through the scripts of `project`'s package.json in `dir`.
 * Any other command gets the runner of its report's format. */
Invocation *invocation_resolve(const TestSuite *suite, const Project *project, const char *dir);
/* The same for one shell command, with no scripts to look up. */
Invocation *invocation_parse(const char *text);

void invocation_free(Invocation *invocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invocation, invocation_free)

/* Whether both start the same runner with the same arguments. */
bool invocations_run_alike(const Invocation *one, const Invocation *other);

/* The program that must be installed for it to start. The caller frees it. */
char *invocation_program(const Invocation *invocation);

json_t *invocation_to_json(const Invocation *invocation);
Invocation *invocation_from_json(const json_t *json, GError **error);
