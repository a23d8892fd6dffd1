/* The packages that `setup` installs by itself: those that the checks need and the machine lacks.
 */
#pragma once

#include "checks/project/managers/manager.h"
#include "stages/exec/command.h"

typedef struct {
    const char *command, *script, *lenient;
} InstallScripts;

/* See Install, which a worker has made. */
typedef struct {
    unsigned number;
    const PackageManager *manager;
    const char *dir, *probe;
    InstallScripts of[SIDE_BASE + 1];
    GStrv results, env, tools, runners;
    GStrv registries;    /* URLs that the base names */
    bool replaces_usual; /* one of them takes the place of the caller's */
    bool is_empty;       /* no package is declared on either side */
    bool is_below;       /* a command that needs it starts above its folder */
    bool is_certain;     /* tests are known to be in its language */
    bool is_altered;     /* the change alters which packages they are */
    char *tool_command, *tool_script;
} PlannedInstall;

typedef enum { INSTALL_DONE, INSTALL_LENIENT, INSTALL_FAILED } InstallOutcome;

/* Plans them, running nothing of the project. It is optional, and saves installs_pending the time.
 */
void installs_plan(Run *run);
/* The PlannedInstall that are left once the sandbox has looked for their packages. They last as
 * long as the run. */
const GPtrArray *installs_pending(Run *run, GError **error);

/* The folder for $GATE_IN, which the caller frees. */
char *installs_write_inputs(const GPtrArray *installs, Side side, GError **error);
/* Runs what that folder has, and succeeds whatever becomes of it. */
#define INSTALLS_SCRIPT ". \"$GATE_IN/installs\""
InstallOutcome install_outcome(const PlannedInstall *install, const CommandResult *result);

/* "`npm ci` in `web`". The caller frees it. */
char *install_title(const PlannedInstall *install);
