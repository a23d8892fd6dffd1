/* What the JavaScript runners share: package.json and its scripts. */
#pragma once

#include "checks/project/package_scripts.h"
#include "checks/tests/runners/runner.h"

extern const char *const npm_sources[];
extern const Reporter npm_reporter_trials;

/* "npm test", if the package in `dir` has such a script. The caller frees it. */
char *npm_detect_script(const Project *project, const char *dir);
/* A copy of `command` if the package in `dir` depends on `name`, or NULL. */
char *npm_detect_package(const Project *project, const char *dir, const char *name,
                         const char *command);

/* Whether a file is among the `test_files`, or else named or placed as JavaScript's tests are. */
bool npm_runs_file(const Invocation *invocation, const char *path);
/* Starts a command for a person, whose path lacks the project's programs. */
void npm_write_program(GString *command, const Invocation *invocation, const char *program);

/* The package.json `code` with what `tests` says about testing. The caller frees it; NULL if they
 * agree about that, or either is not JSON. */
char *npm_mix_manifests(const char *code, const char *tests);
