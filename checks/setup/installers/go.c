#include "checks/setup/installers/installer.h"

static void plan(const InstallRequest *request, Install *install)
{
    install->command = g_strdup("go mod download");
    /* Without modules it may still need another toolchain. */
    install->probe =
        g_strdup(install_side_has(request, "go.sum") ? "GOPROXY=off go list -deps -test ./..."
                                                     : "GOPROXY=off go list -m all");
}

const Installer installer_go = {&manager_go, plan};
