/* AVA. It has no reporters of others, so gate's listens to its workers. */
#include "checks/tests/runners/driver_hosts.h"
#include "checks/tests/runners/js_settings.h"
#include "checks/tests/runners/npm.h"
#include "checks/tests/runners/script.h"
#include "checks/tests/runners/test_files.h"
#include "gate/base/regex.h"

REPORTER(reporter_ava, "gate_ava.cjs");

static char *detect(const Project *project, const char *dir)
{
    return npm_detect_package(project, dir, "ava", "npx ava");
}

static bool read_settings(Invocation *invocation, const Project *project, const char *dir)
{
    g_autofree char *text = js_settings_read(project, dir, "ava.config", "ava");
    g_auto(GStrv) globs = js_settings_list(text, "files");
    if (!arguments_match((Strings)invocation->arguments, REGEX("^--config")))
        invocation->test_files = test_files_from_globs((Strings)globs);
    return true;
}

static bool runs_file(const Invocation *invocation, const char *path)
{
    if (!regex_finds(REGEX("(^|/)[^_/][^/]*\\.[cm]?[jt]sx?$(?<!\\.d\\.ts)"), path))
        return false;
    if (invocation->test_files != NULL)
        return regex_finds(invocation->test_files, path);
    return regex_finds(REGEX("(^|/)(tests?/|__tests__/|test-[^/]*$)|\\.(spec|test)\\.\\w+$|"
                             "^(src/|source/)?test\\.\\w+$"),
                       path) &&
           !regex_finds(REGEX("(^|/)(node_modules|_*helpers?_*|_*fixtures?_*)/"), path);
}

static bool is_target(Strings arguments, size_t index)
{
    return argument_is_operand(
        arguments, index, REGEX("^(-[cmT]|--(concurrency|match|timeout|config|node-arguments))$"));
}

static bool has_own_choice(Strings arguments)
{
    return arguments_have(arguments, is_target) || strings_contain(arguments, "--");
}

static bool is_fail_fast(Strings arguments, size_t index)
{
    return regex_finds(REGEX("^--(no-)?fail-fast"), arguments[index]);
}

static void write_script(GString *script, const Invocation *invocation, const Selection *selection)
{
    g_string_append(script, NPM_PRELUDE);
    script_add_program(script, invocation->before, "NODE_OPTIONS",
                       "--require $GATE_IN/gate_ava.cjs", ' ');
    g_string_append(script, selection_bails(selection) ? " --fail-fast" : " --no-fail-fast");
    script_add_arguments(script, invocation, is_fail_fast);
    g_auto(GStrv) units = selection_units(selection);
    FOR_EACH_STRING(unit, units)
        script_add_path(script, unit);
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    npm_write_program(command, invocation, "ava");
    script_add_arguments(command, invocation, is_target);
    script_add_path(command, test->unit);
    /* A mark at the start would turn the pattern round, or make an option of it. */
    g_autofree char *pattern = regex_replace(REGEX("^[!-]"), test->name, "*");
    if (*pattern != '\0')
        script_add_words(command, STRINGS("--match", pattern));
}

const Runner runner_ava = {
    .name = "ava",
    .words = WORDS("ava"),
    .sources = npm_sources,
    .settings = SETTINGS({"ava.config.*"}, {"package.json", STRINGS("ava")}, TEST_DATA("*.snap")),
    .detect = detect,
    .read_settings = read_settings,
    .runs_file = runs_file,
    .has_own_choice = has_own_choice,
    .is_optional = true,
    .reporters = (const Reporter *const[]){&reporter_ava, NULL},
    .driver = &driver_host_ava,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_events,
};
