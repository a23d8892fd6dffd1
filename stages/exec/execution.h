/* One command in one sandbox, on top of what `setup` has made. */
#pragma once

#include "gate/git/checkout.h"
#include "gate/sandbox/sandbox.h"
#include "stages/exec/command.h"

struct CommandEvents {
    char *actor;              /* the command, for messages */
    SandboxSettings settings; /* only its limits outlive the command */
    SandboxOutcome *outcome;
};

/* What a command starts from. */
typedef struct {
    const Checkout *tree;
    GTree *layers; /* a volume's path to the Layer that `setup` made of it; NULL without `setup` */
    bool has_own_python;  /* tests are likely to use that, and not the machine's */
    GStrv env;            /* what the managers need so as not to install again */
    GStrv inner_projects; /* their programs are for commands that start above them too */
    GStrv lacking;        /* the projects whose packages could not be installed */
} SetupLayers;

/* With `made`, the command is `setup`: all that it leaves is put in that map, and `watched` are the
 * files whose use matters. */
CommandResult *execution_run(Run *run, const Command *command, const SetupLayers *setup_layers,
                             GTree *made, Strings watched, GError **error);
