/* Any other command, known only by how it reports. */
#include "checks/project/path_kind.h"
#include "checks/tests/runners/script.h"

static const SettingsFile settings[] = {
    TEST_DATA(".rspec"),
    TEST_DATA("phpunit.xml*"),
    TEST_DATA("junit-platform.properties"),
    TEST_DATA("testng.xml"),
    TEST_DATA("pytest.ini"),
    TEST_DATA(".pytest.ini"),
    TEST_DATA("*.snap"),
    {NULL},
};

static bool runs_file(G_GNUC_UNUSED const Invocation *invocation, const char *path)
{
    return path_holds_tests(path);
}

static void fill(GString *script, const char *command, const char *report, Strings units)
{
    g_autoptr(GString) files = g_string_new(NULL);
    FOR_EACH_STRING(unit, units)
        script_add_path(files, unit);
    g_autoptr(GString) filled = g_string_new(command);
    g_string_replace(filled, "{report}", report, 0);
    g_string_replace(filled, "{tests}", files->str + (files->len > 0), 0);
    g_string_append(script, g_strchomp(filled->str));
}

static void write_script(GString *script, const Invocation *invocation, const Selection *selection)
{
    g_auto(GStrv) units = selection_units(selection);
    /* Unquoted, it reads the same whether or not the command has put it in double quotes. */
    g_autoptr(GString) command = g_string_new(invocation->before);
    g_string_replace(command, "'{report}'", "{report}", 0);
    fill(script, command->str, "$GATE_OUT/report", (Strings)units);
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    fill(command, invocation->before, "test-report",
         *test->unit != '\0' ? STRINGS(test->unit) : NULL);
}

#define FORMAT_RUNNER                                                                              \
    .settings = settings, .runs_file = runs_file, .write_script = write_script,                    \
    .write_reproduction = reproduce

const Runner runner_junit = {"junit", FORMAT_RUNNER, .read = report_read_junit};
const Runner runner_tap = {"tap", FORMAT_RUNNER, .read = report_read_tap,
                           .read_log = report_read_tap};
const Runner runner_exit = {"exit", FORMAT_RUNNER};
