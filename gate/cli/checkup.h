/* What `gate doctor` asks each part of gate about this machine. */
#pragma once

#include "gate/cli/options.h"
#include "stages/run.h"

typedef struct Checkup Checkup;

/* Prints one line. A `remedy` makes it a gap; NULL means that all is well. */
void checkup_report(Checkup *checkup, const char *subject, const char *state, const char *remedy);

/* `run` judges the empty change at HEAD under the policy there; no stage of it has run. */
void checkup_sandbox(Checkup *checkup, Run *run);
void checkup_advisories(Checkup *checkup, Run *run);
void checkup_forge(Checkup *checkup, const Options *options);
