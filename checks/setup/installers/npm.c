#include "checks/setup/installers/node.h"

static const char *const lockfiles[] = {"package-lock.json", "npm-shrinkwrap.json", NULL};

static bool is_declared(const Project *project, const char *dir)
{
    return node_declares(project, dir, "npm");
}

static void plan(const InstallRequest *request, Install *install)
{
    node_plan(&(NodeInstaller){"npm", "npm", "*", "latest", lockfiles, "npm ci", "npm install"},
              request, install);
}

const Installer installer_npm = {&manager_npm, plan, is_declared, .members = node_members};
