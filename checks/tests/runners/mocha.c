#include "checks/tests/runners/driver_hosts.h"
#include "checks/tests/runners/js_settings.h"
#include "checks/tests/runners/npm.h"
#include "checks/tests/runners/script.h"
#include "checks/tests/runners/test_files.h"
#include "gate/base/regex.h"

REPORTER(reporter_mocha, "gate_mocha.cjs");

static char *detect(const Project *project, const char *dir)
{
    return npm_detect_package(project, dir, "mocha", "npx mocha");
}

/* The command's files add to those of the settings, so the settings alone tell only without any. */
static bool read_settings(Invocation *invocation, const Project *project, const char *dir)
{
    g_autofree char *text = js_settings_read(project, dir, ".mocharc", "mocha");
    g_auto(GStrv) globs = js_settings_list(text, "spec");
    if (!arguments_match((Strings)invocation->arguments, REGEX("^[^-]|^--(config|spec)")) &&
        arguments_match((Strings)globs, REGEX("\\*\\S*\\.\\S+$")))
        invocation->test_files = test_files_from_globs((Strings)globs);
    return true;
}

static void write_script(GString *script, const Invocation *invocation,
                         G_GNUC_UNUSED const Selection *selection)
{
    g_string_append_printf(script, "%s%s", NPM_PRELUDE, invocation->before);
    script_add_arguments(script, invocation, NULL);
    /* The reporter selects the tests, which it cannot do for other processes. */
    g_string_append(script, " --no-parallel --reporter \"$GATE_IN/gate_mocha.cjs\"");
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    npm_write_program(command, invocation, "mocha");
    script_add_arguments(command, invocation, NULL);
    if (*test->name != '\0')
        script_add_words(command, STRINGS("--fgrep", test->name));
}

const Runner runner_mocha = {
    .name = "mocha",
    .words = WORDS("_?mocha(\\.js)?"),
    .sources = npm_sources,
    .settings = SETTINGS({".mocharc*"}, {"test/mocha.opts"}, {"package.json", STRINGS("mocha")},
                         TEST_DATA("mocha.opts")),
    .detect = detect,
    .read_settings = read_settings,
    .runs_file = npm_runs_file,
    .excludes = true,
    .selects_names = true,
    .runs_trials = true,
    .trials_share_modules = true,
    .reporters = (const Reporter *const[]){&reporter_mocha, &npm_reporter_trials, NULL},
    .driver = &driver_host_mocha,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_events,
};
