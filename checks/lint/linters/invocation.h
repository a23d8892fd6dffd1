/* Finds the known linter in a shell command, and asks it for output that gate can read. */
#pragma once

#include "checks/lint/linters/linter.h"

/* The linter that a simple command starts, directly or through a launcher such as npx. NULL for
 * any other command, and for a pipeline or list. */
const Linter *invocation_linter(const char *command);

/* Whether a known linter stands before an `&&`, so that its findings keep the rest from running. */
bool invocation_chains_linter(const char *command);

/* The words that follow the linter's own, or NULL if the shell would compute some. The caller
 * frees them. */
GStrv invocation_arguments(const Linter *linter, const char *command);

/* These give a new command, which the caller frees. */
char *invocation_with_options(const Linter *linter, const char *command, const char *options);
char *invocation_with_arguments(const Linter *linter, const char *command, const GPtrArray *words);
char *invocation_with_files(const Linter *linter, const char *command);
/* This one makes the linter print its version; NULL if `command` chooses one itself. */
char *invocation_for_version(const Linter *linter, const char *command);

/* A name for any command: "black" for `python3 -m black --check`. The caller frees it. */
char *invocation_name(const char *command);
