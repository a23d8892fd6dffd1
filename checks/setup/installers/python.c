#include "checks/setup/installers/python.h"

#include "gate/base/regex.h"

void python_append_each(GString *command, const char *prefix, const GPtrArray *texts)
{
    FOR_EACH(const char, text, texts) {
        g_autofree char *word = text_shell_word(text);
        g_string_append_printf(command, "%s%s", prefix, word);
    }
}

bool python_declares(const Project *project, const char *dir, Strings parts)
{
    g_autoptr(json_t) pyproject = manifest_load(project, dir, "pyproject.toml");
    g_autofree char *described = manifest_describe(pyproject, parts);
    return !text_empty(described);
}

/* Whoever has installed pytest has prepared the machine, and may have left out on purpose what
 * only developers need. */
static char *list_essentials(const InstallRequest *request)
{
    InstallRequest for_tests = *request;
    for_tests.for_linters = false;
    g_auto(PythonNeeds) needs = python_needs_read(request, strings_contain(request->tools, "pytest")
                                                               ? PYTHON_FOR_TESTS
                                                               : python_purposes(&for_tests));
    GString *words = g_string_new(NULL);
    python_append_each(words, " -r", needs.files);
    python_append_each(words, " ", needs.of_project);
    python_append_each(words, " ", needs.others);
    return g_string_free(words, FALSE);
}

static void describe_packages(const InstallRequest *request, bool is_locked, Install *install)
{
    g_autofree char *essentials = list_essentials(request);
    g_autoptr(json_t) pyproject = manifest_load(request->side, request->dir, "pyproject.toml");
    g_autoptr(json_t) pipfile = manifest_load(request->side, request->dir, "Pipfile");
    g_autofree char *versions =
        manifest_describe(pipfile ?: pyproject,
                          STRINGS("*packages", "tool/poetry/*dependencies", "tool/poetry/group"));
    g_autofree char *setup_py = project_read(request->side, request->dir, "setup.py");
    if (!text_empty(essentials)) {
        install->declared = g_strconcat(essentials, versions, NULL);
        install->probe = g_strconcat("python3 \"$GATE_IN/installed.py\"",
                                     is_locked ? " --locked" : "", essentials, NULL);
    } else if (strings_contain(request->tools, "pytest") ||
               !regex_finds(REGEX("\\binstall_requires\\s*=\\s*[^\\s\\[]"), setup_py)) {
        install->declared = g_strdup("");
    }
}

void python_finish_plan(const InstallRequest *request, const char *program, Install *install)
{
    g_autofree char *tools = g_strjoinv(" ", (char **)request->tools);
    if (install->script == NULL)
        install->script = g_strdup(install->command);
    char **scripts[] = {&install->script, &install->lenient};
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        if (*scripts[i] != NULL)
            text_setf(scripts[i], "need_python_manager %s\n%s\ncomplete_environment %s", program,
                      *scripts[i], tools);
    }
    describe_packages(request, !text_equal(program, "python3"), install);
    static const char *const results[] = {".venv", "venv", NULL};
    install->results = results;
}
