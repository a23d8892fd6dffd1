#include "checks/setup/installers/installer.h"
#include "gate/base/regex.h"

static void plan(const InstallRequest *request, Install *install)
{
    install->command = g_strdup("go mod download");
    /* Without modules it may still need another toolchain, which Go fetches since 1.21. */
    g_autofree char *module = project_read(request->side, request->dir, "go.mod");
    if (!regex_finds(REGEX("(?m)^\\s*(require|toolchain|go\\s+1\\.(2[1-9]|[3-9]\\d))\\b"), module))
        install->declared = g_strdup("");
    install->probe =
        g_strdup(install_side_has(request, "go.sum") ? "GOPROXY=off go list -deps -test ./..."
                                                     : "GOPROXY=off go list -m all");
}

const Installer installer_go = {&manager_go, plan};
