/* What the Python runners share. */
#pragma once

#include "checks/tests/runners/runner.h"

extern const char *const python_sources[];
extern const Reporter python_reporter_events, python_reporter_unittest;

bool python_runs_file(const Invocation *invocation, const char *path);
/* Appends the command up to its arguments, with gate's plugins on Python's path. */
void python_write_program(GString *script, const char *program);
