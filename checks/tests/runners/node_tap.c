/* node-tap, whose program is `tap`. */
#include "checks/tests/runners/driver_hosts.h"
#include "checks/tests/runners/js_settings.h"
#include "checks/tests/runners/npm.h"
#include "checks/tests/runners/targets.h"
#include "checks/tests/runners/test_files.h"
#include "gate/base/regex.h"

static char *detect(const Project *project, const char *dir)
{
    return npm_detect_package(project, dir, "tap", "npx tap");
}

/* Its other commands report on an earlier run, or prepare one. */
static bool runs_tests(Strings arguments)
{
    return !regex_finds(REGEX("^(report|replay|build|plugin|config|list|repl|versions?)$"),
                        arguments[0]);
}

static bool is_target(Strings arguments, size_t index)
{
    const GRegex *takes_value =
        REGEX("^(-[Rjtgo]|--(reporter(-file|-arg)?|jobs|timeout|grep|(node|test|nyc)-arg|test-env|"
              "before|after|"
              "rcfile|tsconfig|coverage-(map|report)|include|exclude|output-(file|dir)|"
              "branches|functions|lines|statements))$");
    return argument_is_operand(arguments, index, takes_value) &&
           !(index == 0 && text_equal(arguments[0], "run"));
}

static bool read_settings(Invocation *invocation, const Project *project, const char *dir)
{
    if (targets_read(invocation, is_target, "**/*.{js,cjs,mjs,ts,cts,mts}"))
        return true;
    g_autofree char *text = js_settings_read(project, dir, ".taprc", "tap");
    g_auto(GStrv) globs = js_settings_list(text, "files") ?: js_settings_list(text, "include");
    if (arguments_match((Strings)globs, REGEX("\\.[^/]+$")))
        invocation->test_files = test_files_from_globs((Strings)globs);
    /* It runs any file that it is given, even one that its settings leave out. */
    invocation->selectable &=
        !regex_finds(REGEX("\"(exclude|test-ignore|test-regex|extends)\""), text) &&
        !arguments_match((Strings)invocation->arguments,
                         REGEX("^--(..clude|rcfile|test-(ig|re))")) &&
        (invocation->test_files != NULL || !regex_finds(REGEX("\"(files|include)\""), text));
    return true;
}

static bool runs_file(const Invocation *invocation, const char *path)
{
    return !regex_finds(REGEX("(^|/)(node_modules|fixtures?|dist|tap-snapshots)/|\\.d\\.ts$"),
                        path) &&
           regex_finds(invocation->test_files
                           ?: REGEX("((^|/)(tests?|__tests?__)/.*|\\.(tests?|spec)|(^|/)tests?)"
                                    "\\.[cm]?[jt]sx?$"),
                       path);
}

static void write_script(GString *script, const Invocation *invocation, const Selection *selection)
{
    g_string_append(script, NPM_PRELUDE);
    /* Some of the files, or a copy with probes, cannot meet the threshold. */
    if (!selection_is_whole(selection) || selection_is_instrumented(selection))
        g_string_append(script, "export TAP_DISABLE_COVERAGE=1 TAP_ALLOW_EMPTY_COVERAGE=1\n");
    g_string_append(script, invocation->before);
    targets_write(script, invocation, selection, is_target);
    g_string_append(script, " --no-bail --output-file=" REPORT_WORD);
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    npm_write_program(command, invocation, "tap");
    script_add_arguments(command, invocation, is_target);
    script_add_path(command, test->unit);
    g_auto(GStrv) titles = g_strsplit(test->name, TAP_NAME_SEPARATOR, 2);
    if (titles[0] != NULL && !text_equal(test->name, TAP_TOP_LEVEL))
        script_add_choice(command, "--grep=^", STRINGS(titles[0]), "$");
}

const Runner runner_node_tap = {
    .name = "node-tap",
    .words = WORDS("tap"),
    .sources = npm_sources,
    .settings =
        SETTINGS(TEST_DATA(".taprc"), {"package.json", STRINGS("tap"), .role = SETTINGS_TEST_DATA},
                 TEST_DATA("tap-snapshots/**/*")),
    .detect = detect,
    .runs_tests = runs_tests,
    .read_settings = read_settings,
    .runs_file = runs_file,
    .is_optional = true,
    .driver = &driver_host_node_tap,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_node_tap,
};
