/* pytest and unittest, which gate's own plugins select from and report on. */
#include "checks/tests/runners/python.h"

#include "checks/project/path_kind.h"
#include "checks/tests/runners/django.h"
#include "checks/tests/runners/driver_hosts.h"
#include "checks/tests/runners/script.h"
#include "checks/tests/runners/test_files.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

SHARED_REPORTER(python_reporter_events, "gate_events.py");
SHARED_REPORTER(python_reporter_unittest, "gate_unittest.py");
REPORTER(reporter_pytest, "gate_pytest.py");

enum { SAMPLED_FILES = 50 };

static const char *const manifests[] = {"pytest.ini", NULL};
const char *const python_sources[] = {"*.py", NULL};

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
bool python_runs_file(const Invocation *invocation, const char *path)
{
    if (invocation->test_files != NULL)
        return regex_finds(invocation->test_files, path);
    const char *name = path_name(path);
    return regex_finds(REGEX("^(test.*|.*_test)\\.py$"), name) &&
           (path_is_test_by_convention(path) || !regex_finds(REGEX("^test[a-z]"), name));
}

/* The section of the first file that has one, as pytest chooses it. */
static json_t *read_pytest_options(const Project *project, const char *dir)
{
    FOR_EACH_STRING(
        name, STRINGS("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")) {
        g_autofree char *text = project_read(project, dir, name);
        const Blob blob = blob_of_string(name, text ?: "");
        g_autoptr(json_t) document = settings_parse(&blob);
        g_autoptr(json_t) found = settings_select(
            document, STRINGS("tool/pytest/ini_options", "tool/pytest", "pytest", "tool:pytest"));
        if (json_object_size(found) > 0)
            return json_incref(json_object_iter_value(json_object_iter(found)));
    }
    return NULL;
}

/* A list, or words with blanks between them. */
static GStrv read_words(const json_t *options, const char *key, const char *otherwise)
{
    if (json_is_array(json_object_get(options, key)))
        return json_dup_strings(options, key);
    GStrv words = NULL;
    g_shell_parse_argv(json_get_text(options, key) ?: otherwise, NULL, &words, NULL);
    return words;
}

static GRegex *find_test_files(const json_t *options, bool has_own_paths)
{
    if (json_object_get(options, "python_files") == NULL &&
        json_object_get(options, "testpaths") == NULL)
        return NULL;
    g_auto(GStrv) names = read_words(options, "python_files", "test_*.py *_test.py");
    g_auto(GStrv) folders = read_words(has_own_paths ? NULL : options, "testpaths", ".");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    FOR_EACH_STRING(folder, folders) {
        FOR_EACH_STRING(name, names) {
            g_autofree char *glob = g_str_has_suffix(folder, ".py")
                                        ? g_strdup(folder)
                                        : g_build_filename(folder, "**", name, NULL);
            g_strv_builder_add(builder, glob);
        }
    }
    g_strv_builder_add(builder, "!**/{conftest,__init__}.py");
    g_auto(GStrv) globs = g_strv_builder_end(builder);
    return test_files_from_globs((Strings)globs);
}

static bool read_pytest_settings(Invocation *invocation, const Project *project, const char *dir)
{
    Strings arguments = (Strings)invocation->arguments;
    g_autoptr(json_t) options = read_pytest_options(project, dir);
    if (invocation->selectable && !arguments_match(arguments, REGEX("^-[co]|^--(config|overr)")))
        invocation->test_files =
            find_test_files(options, arguments_match(arguments, REGEX("^[^-]")));
    return true;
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
    bool leaves_sites = !django_is_left_to_pytest(project, dir);
    g_autoptr(json_t) options = read_pytest_options(project, dir);
    g_autoptr(GRegex) test_files = find_test_files(options, false);
    const Invocation plain = {.test_files = test_files};
    Signs signs = {0};
    FOR_EACH(const TreeFile, file, project->files) {
        const char *path = path_below(dir, file->path);
        if (path == NULL)
            continue;
        signs.has_source_folder |= g_str_has_prefix(path, "src/") && g_str_has_suffix(path, ".py");
        if (signs.files == SAMPLED_FILES || !python_runs_file(&plain, path) ||
            path_is_vendored(path) || regex_finds(REGEX("(^|/)examples?/"), path) ||
            (is_hub && is_in_inner_project(project, file->path)) ||
            (leaves_sites && django_has_in_site(project, dir, file->path)))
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

void python_write_program(GString *script, const char *program)
{
    script_add_program(script, program, "PYTHONPATH", "$GATE_IN", ':');
}

static void write_pytest(GString *script, const Invocation *invocation,
                         G_GNUC_UNUSED const Selection *selection)
{
    python_write_program(script, invocation->before);
    g_string_append(script, " -p gate_pytest");
    script_add_arguments(script, invocation, NULL);
}

static void write_unittest(GString *script, const Invocation *invocation,
                           G_GNUC_UNUSED const Selection *selection)
{
    g_autofree char *python = regex_remove(REGEX("unittest$"), invocation->before);
    python_write_program(script, python);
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
    .sources = python_sources,
    .settings = settings,
    .detect = detect,
    .read_settings = read_pytest_settings,
    .runs_file = python_runs_file,
    .excludes = true,
    .selects_names = true,
    .runs_trials = true,
    .no_tests_status = 5,
    .reporters = (const Reporter *const[]){&python_reporter_events, &reporter_pytest, NULL},
    .driver = &driver_host_pytest,
    .write_script = write_pytest,
    .write_reproduction = reproduce_pytest,
    .read = report_read_events,
};

const Runner runner_unittest = {
    .name = "unittest",
    .words = WORDS("-m unittest"),
    .sources = python_sources,
    .settings = settings,
    .runs_file = python_runs_file,
    .excludes = true,
    .selects_names = true,
    .runs_trials = true,
    .no_tests_status = 5,
    .reporters =
        (const Reporter *const[]){&python_reporter_events, &python_reporter_unittest, NULL},
    .driver = &driver_host_unittest,
    .write_script = write_unittest,
    .write_reproduction = reproduce_unittest,
    .read = report_read_events,
};
