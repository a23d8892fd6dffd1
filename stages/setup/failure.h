/* Why a command of `setup` failed. */
#pragma once

#include "stages/exec/installs.h"

typedef struct {
    char *cause;  /* "it could not install `left-pad`", or NULL if the log does not say */
    char *remedy; /* a sentence, or NULL */
    char *excerpt;
    bool may_pass_later; /* a host did not answer */
} SetupFailure;

/* `install` is NULL for the policy's own command. */
SetupFailure setup_failure_explain(Run *run, const CommandResult *result,
                                   const PlannedInstall *install);
void setup_failure_clear(SetupFailure *failure);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SetupFailure, setup_failure_clear)
