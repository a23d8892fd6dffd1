/* What `gate doctor` asks each part of gate about this machine. */
#pragma once

#include "gate/cli/options.h"
#include "stages/engine/run.h"

typedef struct Doctor Doctor;

/* Prints one line. A `remedy` makes it a gap; NULL means that all is well. */
void doctor_report(Doctor *doctor, const char *subject, const char *state, const char *remedy);

/* `run` judges the empty change at HEAD under the policy there; no stage of it has run. */
void doctor_check_sandbox(Doctor *doctor, Run *run);
void doctor_check_advisories(Doctor *doctor, Run *run);
void doctor_try_project(Doctor *doctor, Run *run);
void doctor_check_forge(Doctor *doctor, const Options *options);
