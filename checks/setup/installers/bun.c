#include "checks/setup/installers/node.h"

static bool is_declared(const Project *project, const char *dir)
{
    return node_declares(project, dir, "bun") ||
           project_has_any(project, dir, STRINGS("bun.lockb"));
}

static void plan(const InstallRequest *request, Install *install)
{
    node_plan(&(NodeInstaller){"bun", "bun", "*", "latest", STRINGS("bun.lock", "bun.lockb"),
                               "bun install --frozen-lockfile", "bun install"},
              request, install);
}

const Installer installer_bun = {&manager_bun, plan, is_declared};
