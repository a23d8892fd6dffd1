/* Django's `test` command, with a test runner of gate's that extends the project's. */
#include "checks/tests/runners/django.h"

#include "checks/project/path_kind.h"
#include "checks/tests/runners/driver_hosts.h"
#include "checks/tests/runners/python.h"
#include "checks/tests/runners/script.h"
#include "gate/base/glob.h"
#include "gate/base/regex.h"

REPORTER(reporter_django, "gate_django.py");

/* No site is looked for further down. */
enum { SITE_DEPTH = 3 };

static bool mentions(const Project *project, const char *dir, const char *name, const GRegex *sign)
{
    g_autofree char *text = project_read(project, dir, name);
    return regex_finds(sign, text);
}

bool django_is_left_to_pytest(const Project *project, const char *dir)
{
    const GRegex *sign = REGEX("(?m)pytest[-_]django|^\\[(tool[.:])?pytest");
    FOR_EACH(const TreeFile, file, project->files) {
        const char *path = path_below(dir, file->path);
        if (path != NULL &&
            regex_finds(REGEX("^(pyproject\\.toml|setup\\.(cfg|py)|tox\\.ini|Pipfile|"
                              "[\\w-]*requirements[\\w/.-]*\\.(txt|in))$"),
                        path) &&
            mentions(project, dir, path, sign))
            return true;
    }
    return project_has_any(project, dir, STRINGS("pytest.ini", "conftest.py", "tests/conftest.py"));
}

static bool is_site(const Project *project, const char *dir)
{
    return mentions(project, dir, "manage.py", REGEX("(?i)django"));
}

bool django_has_in_site(const Project *project, const char *dir, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", SITE_DEPTH + 1);
    g_autoptr(GString) folder = g_string_new(NULL);
    for (size_t i = 0; parts[i] != NULL && parts[i + 1] != NULL; i++) {
        g_string_append_printf(folder, "%s/", parts[i]);
        g_autofree char *site = path_join(".", folder->str);
        if (!text_equal(site, dir) && path_below(dir, site) != NULL &&
            !path_is_test_by_convention(folder->str) && !path_is_peripheral(folder->str) &&
            is_site(project, site))
            return true;
    }
    return false;
}

/* `startapp` leaves a `tests.py` without any. */
static bool has_tests(const Project *project, const char *dir)
{
    FOR_EACH(const TreeFile, file, project->files) {
        const char *path = path_below(dir, file->path);
        if (path != NULL && glob_match_name("test*.py", path_name(path)) &&
            mentions(project, dir, path, REGEX("(?m)^[ \\t]++(async )?def test")))
            return true;
    }
    return false;
}

static char *dotted_name(const char *path)
{
    return g_strdelimit(regex_remove(REGEX("\\.py$"), path), "/", '.');
}

/* A reusable app has no site, but settings for its tests. */
static char *detect_app(const Project *project, const char *dir)
{
    const char *path = "";
    FOR_EACH(const TreeFile, file, project->files) {
        if (g_str_has_prefix(path_below(dir, file->path) ?: "", "src/"))
            path = "PYTHONPATH=src ";
    }
    if (mentions(project, dir, "runtests.py", REGEX("(?m)^\\s*+(from|import) django")) &&
        !mentions(project, dir, "runtests.py", REGEX("pytest")))
        return g_strconcat(path, "python3 runtests.py", NULL);
    FOR_EACH_STRING(name,
                    STRINGS("tests/settings.py", "tests/test_settings.py", "test_settings.py")) {
        g_autofree char *module = dotted_name(name);
        if (mentions(project, dir, name, REGEX("(?m)^INSTALLED_APPS\\b")))
            return g_strdup_printf("%spython3 -m django test --settings=%s", path, module);
    }
    return NULL;
}

static char *detect(const Project *project, const char *dir)
{
    g_autofree char *command =
        is_site(project, dir) ? g_strdup("python3 manage.py test") : detect_app(project, dir);
    return command != NULL && !django_is_left_to_pytest(project, dir) && has_tests(project, dir)
               ? g_steal_pointer(&command)
               : NULL;
}

static char *script_of(const Invocation *invocation)
{
    return regex_capture(REGEX("(\\S*runtests\\.py)$"), invocation->before);
}

/* A script of that name may start any runner. */
static bool read_settings(Invocation *invocation, const Project *project, const char *dir)
{
    g_autofree char *script = script_of(invocation);
    return script == NULL ||
           (regex_finds(REGEX("(python[\\d.]*|coverage run) +\\S+$"), invocation->before) &&
            mentions(project, dir, script,
                     REGEX("get_runner|DiscoverRunner|"
                           "execute_from_command_line|call_command")) &&
            !mentions(project, dir, script, REGEX("pytest|subprocess")));
}

static void write_script(GString *script, const Invocation *invocation,
                         G_GNUC_UNUSED const Selection *selection)
{
    g_autofree char *own = script_of(invocation);
    g_autofree char *program =
        regex_replace(REGEX("\\S*runtests\\.py$"), invocation->before, "-m gate_django \\0");
    python_write_program(script, program);
    script_add_arguments(script, invocation, NULL);
    if (own == NULL)
        g_string_append(script, " --testrunner=gate_django.Runner");
}

static bool is_not_about_settings(Strings arguments, size_t index)
{
    return !argument_is_valued(
        arguments, index, STRINGS("--settings", "--pythonpath", "--configuration", "--testrunner"));
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    /* Modules are found from the folder of `manage.py`. */
    g_autofree char *site =
        regex_capture(REGEX("([\\w/-]+)/manage\\.py test$"), invocation->before);
    g_autofree char *label = dotted_name(path_below(site ?: ".", test->unit) ?: test->unit);
    if (*test->name != '\0')
        text_setf(&label, "%s.%s", label, test->name);
    g_string_append(command, invocation->before);
    script_add_arguments(command, invocation, is_not_about_settings);
    script_add_path(command, label);
}

const Runner runner_django = {
    .name = "django",
    .words = WORDS("(manage\\.py|django-admin(\\.py)?|django) test|runtests\\.py"),
    .manifests = STRINGS("manage.py"),
    .sources = python_sources,
    .settings = SETTINGS(TEST_DATA("runtests.py"), TEST_DATA("sitecustomize.py")),
    .detect = detect,
    .read_settings = read_settings,
    .runs_file = python_runs_file,
    .excludes = true,
    .selects_names = true,
    .reporters = (const Reporter *const[]){&python_reporter_events, &python_reporter_unittest,
                                           &reporter_django, NULL},
    .driver = &driver_host_unittest,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_events,
};
