#include "checks/setup/installers/python.h"

static GStrv members(const Project *project, const char *dir)
{
    g_autoptr(json_t) pyproject = manifest_load(project, dir, "pyproject.toml");
    const json_t *workspace = manifest_at(pyproject, "tool/uv/workspace");
    return workspace != NULL ? json_dup_strings(workspace, "members") : NULL;
}

static bool holds_only_settings(const Project *project, const char *dir)
{
    return !project_has_any(project, dir, STRINGS("setup.py", "requirements.txt", "Pipfile")) &&
           !python_declares(project, dir,
                            STRINGS("project", "build-system", "dependency-groups", "tool/poetry",
                                    "tool/uv", "tool/pdm", "tool/hatch"));
}

/* An application has no package to install, only requirements. */
static bool is_package(const InstallRequest *request)
{
    g_autofree char *sources = path_join(request->dir, "src");
    return install_side_has(request, "setup.py") ||
           python_declares(request->side, request->dir, STRINGS("build-system")) ||
           (python_declares(request->side, request->dir, STRINGS("project")) &&
            tree_has_folder(request->side->view, &request->side->commit, sources));
}

/* A file with hashes would have pip demand them of all else, so each is installed by itself. */
static GString *install_files(const PythonNeeds *needs)
{
    GString *script = g_string_new("make_environment");
    python_append_each(script, "\nvenv_install -r ", needs->files);
    return script;
}

static char *name_package(const PythonNeeds *needs)
{
    g_autofree char *extras = list_join(needs->extras, ",");
    g_autofree char *target = text_empty(extras) ? g_strdup(".") : g_strdup_printf(".[%s]", extras);
    return text_shell_word(target);
}

static char *write_script(const InstallRequest *request, const PythonNeeds *needs, bool is_lenient)
{
    GString *script = install_files(needs);
    g_autofree char *package = name_package(needs);
    g_string_append(script, "\nvenv_install");
    if (is_package(request))
        g_string_append_printf(script, " -e %s", package);
    else
        python_append_each(script, " ", needs->of_project);
    python_append_each(script, " ", needs->others);
    if (is_lenient && is_package(request)) {
        g_string_append(script, " ||\nvenv_install");
        python_append_each(script, " ", needs->of_project);
        python_append_each(script, " ", needs->others);
    }
    return g_string_free(script, FALSE);
}

static void plan(const InstallRequest *request, Install *install)
{
    g_auto(PythonNeeds) needs = python_needs_read(request, python_purposes(request));
    g_auto(PythonNeeds) least = python_needs_read(request, PYTHON_FOR_TESTS);
    g_autofree char *package = name_package(&needs);
    GString *command = g_string_new("pip install");
    python_append_each(command, " -r ", needs.files);
    if (is_package(request))
        g_string_append_printf(command, " -e %s", package);
    python_append_each(command, " --group ", needs.groups);
    install->command = g_string_free(command, FALSE);
    install->script = write_script(request, &needs, false);
    install->lenient = write_script(request, &least, true);
    if (text_equal(install->script, install->lenient))
        text_set(&install->lenient, NULL);
    python_finish_plan(request, "python3", install);
}

const Installer installer_pip = {&manager_pip, plan, .members = members,
                                 .holds_only_settings = holds_only_settings};
