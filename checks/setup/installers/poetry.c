#include "checks/setup/installers/python.h"

static bool is_declared(const Project *project, const char *dir)
{
    return python_declares(project, dir, STRINGS("tool/poetry"));
}

static void plan(const InstallRequest *request, Install *install)
{
    g_auto(PythonNeeds) needs = python_needs_read(request, python_purposes(request));
    GString *command = g_string_new("poetry install");
    python_append_each(command, " --extras ", needs.extras);
    python_append_each(command, " --with ", needs.groups);
    install->command = g_string_free(command, FALSE);
    install->lenient = g_strdup("poetry lock\npoetry install --no-root");
    python_finish_plan(request, "poetry", install);
}

const Installer installer_poetry = {&manager_poetry, plan, is_declared};
