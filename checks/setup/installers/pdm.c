#include "checks/setup/installers/python.h"

static bool is_declared(const Project *project, const char *dir)
{
    return python_declares(project, dir, STRINGS("tool/pdm/dev-dependencies", "tool/pdm/source"));
}

static void plan(const InstallRequest *request, Install *install)
{
    g_auto(PythonNeeds) needs = python_needs_read(request, python_purposes(request));
    g_autoptr(GString) command = g_string_new("pdm install");
    python_append_each(command, " -G ", needs.extras);
    python_append_each(command, " -G ", needs.groups);
    install->command =
        g_strconcat(command->str, install_side_has(request, "pdm.lock") ? " --check" : NULL, NULL);
    install->lenient = g_strconcat("rm -f pdm.lock\n", command->str, " --no-self", NULL);
    python_finish_plan(request, "pdm", install);
}

const Installer installer_pdm = {&manager_pdm, plan, is_declared};
