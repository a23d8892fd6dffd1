/* jest, and vitest, which writes the same report. */
#include "checks/tests/runners/driver_hosts.h"
#include "checks/tests/runners/js_settings.h"
#include "checks/tests/runners/npm.h"
#include "checks/tests/runners/script.h"
#include "checks/tests/runners/test_files.h"
#include "gate/base/regex.h"

extern const Runner runner_jest, runner_vitest;

REPORTER(reporter_jest, "gate_jest.cjs");
REPORTER(reporter_jest_trials, "gate_jest_trials.cjs");
REPORTER(reporter_vitest_trials, "gate_vitest_trials.mjs");

/* A package's own test script comes before any runner that it merely depends on. */
static char *detect_jest(const Project *project, const char *dir)
{
    char *script = npm_detect_script(project, dir);
    return script != NULL ? script : npm_detect_package(project, dir, "jest", "npx jest");
}

static char *detect_vitest(const Project *project, const char *dir)
{
    return npm_detect_package(project, dir, "vitest", "npx vitest run");
}

/* Whether the settings, or the folder that their globs start from, are not the usual ones. */
static bool is_redirected(const Invocation *invocation, const char *settings)
{
    return arguments_match((Strings)invocation->arguments,
                           REGEX("^(-[cr]$|--(config|root|dir|project|workspace|test[MR]))")) ||
           regex_finds(REGEX("\\b(projects|workspace|root(s|Dir)?|dir)['\"]?\\s*+:"), settings);
}

static bool read_jest_settings(Invocation *invocation, const Project *project, const char *dir)
{
    g_autofree char *text = js_settings_read(project, dir, "jest.config", "jest");
    g_auto(GStrv) globs = js_settings_list(text, "testMatch");
    g_auto(GStrv) patterns = js_settings_list(text, "testRegex");
    if (!is_redirected(invocation, text))
        invocation->test_files = patterns != NULL ? test_files_from_patterns((Strings)patterns)
                                                  : test_files_from_globs((Strings)globs);
    return true;
}

static bool read_vitest_settings(Invocation *invocation, const Project *project, const char *dir)
{
    g_autofree char *text = js_settings_read(project, dir, "vitest.config", NULL)
                                ?: js_settings_read(project, dir, "vite.config", NULL);
    g_autofree char *own = js_settings_section(text, "test");
    g_auto(GStrv) globs = js_settings_list(own, "include");
    if (!is_redirected(invocation, text))
        invocation->test_files = test_files_from_globs((Strings)globs);
    return true;
}

/* A word that may be a filter is taken for one, which costs only the focused run. */
static bool has_own_choice(Strings arguments)
{
    const GRegex *takes_value = REGEX("^(-[cwt]|--(config|root(Dir)?|dir|project|env(ironment)?|"
                                      "maxWorkers|reporters?|testTimeout|mode))$");
    for (size_t i = 0; arguments[i] != NULL; i++) {
        bool is_word = arguments[i][0] != '-' && !text_equal(arguments[i], "run");
        if (g_str_has_prefix(arguments[i], "--testPathPattern") ||
            (is_word && (i == 0 || !regex_finds(takes_value, arguments[i - 1]))))
            return true;
    }
    return false;
}

static bool is_bail(Strings arguments, size_t index)
{
    return regex_finds(REGEX("^--bail(=|$)"), arguments[index]) ||
           (index > 0 && text_equal(arguments[index - 1], "--bail") &&
            g_ascii_isdigit(*arguments[index]));
}

static bool is_bail_or_coverage(Strings arguments, size_t index)
{
    return is_bail(arguments, index) ||
           regex_finds(REGEX("^--(coverage|collect-?[cC]overage)([.=].*)?$"), arguments[index]);
}

/* One failure, which may be the base's own, must not keep the other tests from running. */
static void write_start(GString *script, const Invocation *invocation, const Selection *selection,
                        const char *reporters)
{
    g_string_append_printf(script, "%s%s", NPM_PRELUDE, invocation->before);
    bool is_instrumented = selection_is_instrumented(selection);
    script_add_arguments(script, invocation, is_instrumented ? is_bail_or_coverage : is_bail);
    g_string_append_printf(script, " %s --bail=%d", reporters, selection_bails(selection));
    if (is_instrumented)
        g_string_append(script, invocation->runner == &runner_jest ? " --coverage=false"
                                                                   : " --coverage.enabled=false");
    if (!selection_is_whole(selection))
        g_string_append(script, " --passWithNoTests");
}

static void write_jest(GString *script, const Invocation *invocation, const Selection *selection)
{
    /* The reporter takes itself and all after it out of `process.argv`. */
    write_start(script, invocation, selection,
                "--reporters=\"$GATE_IN/gate_jest.cjs\" --reporters=default");
    g_auto(GStrv) names = selection_names(selection);
    if (names[0] != NULL)
        script_add_choice(script, "--testNamePattern=^", (Strings)names, "$");
    g_string_append(script, selection_has_trials(selection)
                                ? " --ci --runner=\"$GATE_IN/gate_jest_trials.cjs\""
                                : " --ci --json --outputFile=" REPORT_WORD);
    g_auto(GStrv) units = selection_units(selection);
    if (units[0] == NULL)
        return;
    if (selection_excludes(selection))
        script_add_choice(script, "^(?!(.*/)?", (Strings)units, "$)");
    else
        script_add_choice(script, "/", (Strings)units, "$");
}

/* It runs whole files: its versions differ in what joins a test's name to its group's. */
/* The worker of one file runs them all. */
static void write_vitest_trials(GString *script, const Invocation *invocation,
                                const Selection *selection)
{
    g_auto(GStrv) units = selection_units(selection);
    g_string_append(script, "cp \"$GATE_IN/gate_vitest_trials.mjs\" . && ");
    write_start(script, invocation, selection, "--reporter=./gate_vitest_trials.mjs");
    g_string_append(script, " --run --no-file-parallelism");
    if (units[0] != NULL && !selection_excludes(selection))
        script_add_path(script, units[0]);
}

static void write_vitest(GString *script, const Invocation *invocation, const Selection *selection)
{
    if (selection_has_trials(selection)) {
        write_vitest_trials(script, invocation, selection);
        return;
    }
    write_start(script, invocation, selection, "--reporter=verbose --reporter=json");
    g_string_append(script, " --run --outputFile.json=" REPORT_WORD);
    g_auto(GStrv) units = selection_units(selection);
    FOR_EACH_STRING(unit, units) {
        if (selection_excludes(selection))
            g_string_append(script, " --exclude");
        script_add_path(script, unit);
    }
}

/* It checks coverage only if every test has passed. */
static Hidden hidden_in_vitest(const Invocation *invocation)
{
    g_autofree char *arguments = g_strjoinv(" ", invocation->arguments);
    return strstr(arguments, "--coverage") != NULL && strstr(arguments, "reportOnFailure") == NULL
               ? HIDDEN_COVERAGE
               : HIDDEN_NOTHING;
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    npm_write_program(command, invocation, invocation->runner->name);
    g_string_append(command, invocation->runner == &runner_vitest ? " run" : "");
    script_add_path(command, test->unit);
    if (*test->name != '\0') {
        g_string_append(command, " -t");
        script_add_choice(command, "", STRINGS(test->name), "");
    }
}

const Runner runner_jest = {
    .name = "jest",
    .words = WORDS("jest(\\.js)?"),
    .sources = npm_sources,
    .settings = SETTINGS({"jest.config.*"}, {"package.json", STRINGS("jest")},
                         TEST_DATA("jest.*.[jt]s"), TEST_DATA("jest.*.[cm]js"),
                         TEST_DATA("jest.*.json"), TEST_DATA("setupTests.*"), TEST_DATA("*.snap")),
    .detect = detect_jest,
    .read_settings = read_jest_settings,
    .runs_file = npm_runs_file,
    .has_own_choice = has_own_choice,
    .excludes = true,
    .selects_names = true,
    .runs_trials = true,
    .reporters = (const Reporter *const[]){&reporter_jest, &reporter_jest_trials,
                                           &npm_reporter_trials, NULL},
    .driver = &driver_host_jest,
    .write_script = write_jest,
    .write_reproduction = reproduce,
    .read = report_read_jest,
};

const Runner runner_vitest = {
    .name = "vitest",
    .words = WORDS("vitest(\\.mjs)?"),
    .sources = npm_sources,
    .settings = SETTINGS(
        {"vitest.config.*"}, {"vitest.workspace.*"},
        {"vite.config.*", .passages = "(?s)\\btest['\"]?\\s*+:\\s*+(\\{(?:[^{}]++|(?1))*+\\}?)"},
        {"package.json", STRINGS("vitest"), .role = SETTINGS_TEST_DATA}, TEST_DATA("vitest.*"),
        TEST_DATA("vite.config.*"), TEST_DATA("setupTests.*"), TEST_DATA("*.snap")),
    .detect = detect_vitest,
    .read_settings = read_vitest_settings,
    .runs_file = npm_runs_file,
    .has_own_choice = has_own_choice,
    .excludes = true,
    .runs_trials = true,
    .reporters = (const Reporter *const[]){&reporter_vitest_trials, &npm_reporter_trials, NULL},
    .hidden_by_failure = hidden_in_vitest,
    .driver = &driver_host_vitest,
    .write_script = write_vitest,
    .write_reproduction = reproduce,
    .read = report_read_jest,
    /* Some versions refuse to load a reporter from outside the project. */
    .read_log = report_read_vitest_log,
};
