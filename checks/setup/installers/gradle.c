#include "checks/setup/installers/installer.h"

static void plan(const InstallRequest *request, Install *install)
{
    const char *program =
        project_has_any(request->base, request->dir, STRINGS("gradlew")) ? "./gradlew" : "gradle";
    install->command = g_strconcat(program, " dependencies", NULL);
    install->script = g_strconcat(
        program, " --no-daemon --console=plain -I \"$GATE_IN/fetch.gradle\" gateFetch", NULL);
}

const Installer installer_gradle = {&manager_gradle, plan};
