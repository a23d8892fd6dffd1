#include "checks/setup/installers/python.h"

static void plan(const InstallRequest *request, Install *install)
{
    install->command = g_strdup("pipenv install --dev");
    if (install_side_has(request, "Pipfile.lock")) {
        install->lenient = install->command;
        install->command = g_strdup("pipenv install --dev --deploy");
    }
    python_finish_plan(request, "pipenv", install);
}

const Installer installer_pipenv = {&manager_pipenv, plan};
