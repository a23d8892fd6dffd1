#include "checks/setup/installers/python.h"

static bool is_declared(const Project *project, const char *dir)
{
    return project_has_any(project, dir, STRINGS("uv.lock")) ||
           python_declares(project, dir,
                           STRINGS("tool/uv/sources", "tool/uv/workspace", "tool/uv/index",
                                   "tool/uv/dev-dependencies"));
}

static void plan(const InstallRequest *request, Install *install)
{
    g_auto(PythonNeeds) needs = python_needs_read(request, python_purposes(request));
    bool is_workspace = python_declares(request->side, request->dir, STRINGS("tool/uv/workspace"));
    g_autoptr(GString) sync = g_string_new(is_workspace ? "uv sync --all-packages" : "uv sync");
    python_append_each(sync, " --extra ", needs.extras);
    python_append_each(sync, " --group ", needs.groups);
    install->command =
        g_strconcat(sync->str, install_side_has(request, "uv.lock") ? " --locked" : NULL, NULL);
    install->lenient = g_strconcat(sync->str, " || uv sync", NULL);
    python_finish_plan(request, "uv", install);
    /* Its members' requirements are in their own files. */
    if (is_workspace) {
        text_setf(&install->declared, "members%s", install->declared);
        text_set(&install->probe, NULL);
    }
    /* `uv run` would install again. */
    static const char *const env[] = {"UV_NO_SYNC=1", NULL};
    install->env = env;
}

const Installer installer_uv = {&manager_uv, plan, is_declared};
