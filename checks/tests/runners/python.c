/* pytest and unittest, which gate's own plugins select from and report on. */
#include "checks/project/path_kind.h"
#include "checks/tests/runners/script.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

REPORTER(reporter_events, "gate_events.py");
REPORTER(reporter_pytest, "gate_pytest.py");
REPORTER(reporter_unittest, "gate_unittest.py");

enum { SAMPLED_FILES = 50 };

static const char *const manifests[] = {"pytest.ini", NULL};
static const char *const sources[] = {"*.py", NULL};

static const TestLines sections = {"^\\s*\\[(tool[.:])?pytest", .next = "^\\s*\\[[\\w.:-]+]"};

static const SettingsFile settings[] = {
    {"pytest.ini"},
    {".pytest.ini"},
    {"pytest.toml"},
    {".pytest.toml"},
    {"pyproject.toml", STRINGS("tool/pytest"), .test_lines = &sections},
    {"setup.cfg", STRINGS("tool:pytest"), .test_lines = &sections},
    {"tox.ini", STRINGS("pytest"), .test_lines = &sections},
    {"conftest.py",
     .passages = SETTINGS_BLOCK("collect_ignore|def pytest_(?:collection\\w*|ignore_collect|"
                                "runtest\\w+|pyfunc_call|report_teststatus|sessionfinish|"
                                "cmdline_main|pycollect_\\w+)")},
    TEST_DATA("conftest.py"),
    TEST_DATA("sitecustomize.py"),
    {NULL},
};

/* Outside the tests' folders, `testing.py` and `testimonials.py` are source. */
static bool runs_file(G_GNUC_UNUSED const Invocation *invocation, const char *path)
{
    const char *name = path_name(path);
    return regex_finds(REGEX("^(test.*|.*_test)\\.py$"), name) &&
           (path_is_test_by_convention(path) || !regex_finds(REGEX("^test[a-z]"), name));
}

static bool is_project(const Project *project, const char *dir)
{
    return project_has_any(project, dir, manager_pip.manifests) ||
           project_has_any(project, dir, manifests);
}

static bool is_in_inner_project(const Project *project, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (text_equal(folder, "."))
        return false;
    g_autofree char *content = g_strconcat(folder, "/", NULL);
    return (!path_is_test_by_convention(content) && is_project(project, folder)) ||
           is_in_inner_project(project, folder);
}

typedef struct {
    unsigned files, unittest_files;
    const char *first; /* from the folder */
    bool has_source_folder;
} Signs;

static Signs find_signs(const Project *project, const char *dir)
{
    /* A top that is no project itself leaves the projects below it to their own runners. */
    bool is_hub = !is_project(project, dir);
    Signs signs = {0};
    FOR_EACH(const TreeFile, file, project->files) {
        const char *path = path_below(dir, file->path);
        if (path == NULL)
            continue;
        signs.has_source_folder |= g_str_has_prefix(path, "src/") && g_str_has_suffix(path, ".py");
        if (signs.files == SAMPLED_FILES || !runs_file(NULL, path) || path_is_vendored(path) ||
            regex_finds(REGEX("(^|/)examples?/"), path) ||
            (is_hub && is_in_inner_project(project, file->path)))
            continue;
        g_autofree char *text = project_text(project->view, file);
        if (!regex_finds(REGEX("(?m)^[ \\t]*+(async )?def test"), text))
            continue;
        signs.first = signs.files++ == 0 ? path : signs.first;
        signs.unittest_files += regex_finds(REGEX("TestCase\\)"), text) &&
                                !regex_finds(REGEX("(?m)pytest|^(async )?def test"), text);
    }
    return signs;
}

static bool asks_for_pytest(const Project *project, const char *dir)
{
    FOR_EACH_STRING(name, STRINGS("pytest.ini", "conftest.py", "tests/conftest.py",
                                  "pyproject.toml", "setup.cfg", "tox.ini", "setup.py",
                                  "requirements.txt", "requirements-dev.txt")) {
        g_autofree char *text = project_read(project, dir, name);
        if (text != NULL && (strstr(name, "test") != NULL || strstr(text, "pytest") != NULL))
            return true;
    }
    return false;
}

static char *unittest_command(const Project *project, const char *dir, const Signs *signs)
{
    g_autofree char *folder = regex_capture(REGEX("^([\\w-]+)/"), signs->first);
    g_autofree char *package = g_strconcat(folder, "/__init__.py", NULL);
    if (folder == NULL || project_has_any(project, dir, STRINGS(package)))
        return g_strdup("python3 -m unittest");
    return g_strdup_printf("python3 -m unittest discover -s %s", folder);
}

/* One look decides between the two runners. */
static char *detect(const Project *project, const char *dir)
{
    if (!text_equal(dir, ".") && !is_project(project, dir))
        return NULL;
    Signs signs = find_signs(project, dir);
    if (signs.files == 0)
        return NULL;
    bool plain = signs.unittest_files == signs.files && !asks_for_pytest(project, dir);
    g_autofree char *command = plain ? unittest_command(project, dir, &signs) : g_strdup("pytest");
    /* The tests must find the project, whether or not it is installed. */
    if (signs.has_source_folder)
        return g_strconcat("PYTHONPATH=src:. ", command, NULL);
    bool on_path = plain || project_has_any(project, dir, STRINGS("tests/__init__.py")) ||
                   !strchr(signs.first, '/');
    return g_strconcat(on_path ? "" : "PYTHONPATH=. ", command, NULL);
}

static void write_program(GString *script, const char *program)
{
    g_autoptr(GString) command = g_string_new(program);
    g_string_replace(command, "PYTHONPATH=", "PYTHONPATH=\"$GATE_IN\":", 0);
    g_string_append_printf(script, "export PYTHONPATH=\"$GATE_IN${PYTHONPATH:+:$PYTHONPATH}\"\n%s",
                           command->str);
}

static void write_pytest(GString *script, const Invocation *invocation,
                         G_GNUC_UNUSED const Selection *selection)
{
    write_program(script, invocation->before);
    g_string_append(script, " -p gate_pytest");
    script_add_arguments(script, invocation, NULL);
}

static void write_unittest(GString *script, const Invocation *invocation,
                           G_GNUC_UNUSED const Selection *selection)
{
    g_autofree char *python = regex_remove(REGEX("unittest$"), invocation->before);
    write_program(script, python);
    g_string_append(script, "gate_unittest");
    script_add_arguments(script, invocation, NULL);
}

static void reproduce_pytest(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_autofree char *id =
        g_strconcat(test->unit, *test->name != '\0' ? "::" : "", test->name, NULL);
    g_string_append(command, invocation->before);
    script_add_path(command, id);
}

static void reproduce_unittest(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_string_append(command, invocation->before);
    script_add_path(command, test->unit);
    if (*test->name != '\0')
        script_add_words(command, STRINGS("-k", test->name));
}

const Runner runner_pytest = {
    .name = "pytest",
    .words = WORDS("py\\.?test(-3)?"),
    .manifests = manifests,
    .sources = sources,
    .settings = settings,
    .detect = detect,
    .runs_file = runs_file,
    .excludes = true,
    .selects_names = true,
    .runs_trials = true,
    .no_tests_status = 5,
    .reporters = (const Reporter *const[]){&reporter_events, &reporter_pytest, NULL},
    .write_script = write_pytest,
    .write_reproduction = reproduce_pytest,
    .read = report_read_events,
};

const Runner runner_unittest = {
    .name = "unittest",
    .words = WORDS("-m unittest"),
    .sources = sources,
    .settings = settings,
    .runs_file = runs_file,
    .excludes = true,
    .selects_names = true,
    .runs_trials = true,
    .no_tests_status = 5,
    .reporters = (const Reporter *const[]){&reporter_events, &reporter_unittest, NULL},
    .write_script = write_unittest,
    .write_reproduction = reproduce_unittest,
    .read = report_read_events,
};
