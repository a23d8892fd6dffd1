/* `node --test`. */
#include "checks/tests/runners/driver_hosts.h"
#include "checks/tests/runners/npm.h"
#include "checks/tests/runners/script.h"
#include "gate/base/glob.h"
#include "gate/base/regex.h"

REPORTER(reporter_node, "gate_node.cjs");

static bool is_target(Strings arguments, size_t index)
{
    const GRegex *takes_value = REGEX("^(-r|-C|--(require|import|(experimental-)?loader|env-file|"
                                      "conditions|test-(?!only|force|update)[\\w-]+))$");
    return argument_is_operand(arguments, index, takes_value);
}

static bool is_reporter(Strings arguments, size_t index)
{
    return g_str_has_prefix(arguments[index], "--test-reporter") ||
           (index > 0 && regex_finds(REGEX("^--test-reporter[\\w-]*$"), arguments[index - 1]));
}

static bool is_target_or_reporter(Strings arguments, size_t index)
{
    return is_target(arguments, index) || is_reporter(arguments, index);
}

static bool runs_file(const Invocation *invocation, const char *path)
{
    if (!regex_finds(REGEX("^(?!(.*/)?node_modules/).*\\.[cm]?[jt]s$"), path))
        return false;
    bool by_default =
        regex_finds(REGEX("((^|/)test/.*|(^|/)test(-[^/]*)?|[._-]test)\\.[cm]?js$"), path);
    bool has_targets = false;
    Strings arguments = (Strings)invocation->arguments;
    for (size_t i = 0; arguments[i] != NULL; i++) {
        if (!is_target(arguments, i))
            continue;
        has_targets = true;
        g_autofree char *target = shell_unquote(arguments[i]);
        g_autofree char *glob =
            g_strconcat(g_str_has_prefix(target, "./") ? "" : "/", target, NULL);
        bool names_files = regex_finds(REGEX("[*}]$|\\.[cm]?[jt]s$"), target);
        if (glob_match_path(glob, path) && (names_files || by_default))
            return true;
    }
    return !has_targets && by_default;
}

static char *detect(const Project *project, const char *dir)
{
    if (!text_equal(dir, "."))
        return NULL;
    const Invocation plain = {.arguments = (char *[]){NULL}};
    FOR_EACH(const TreeFile, file, project->files) {
        g_autofree char *text =
            runs_file(&plain, file->path) ? project_text(project->view, file) : NULL;
        if (regex_finds(REGEX("['\"]node:test['\"]"), text))
            return g_strdup("node --test");
    }
    return NULL;
}

/* Several reporters pair up with their destinations in order. A lone one may have none. */
static void add_missing_destination(GString *script, const char *options)
{
    if (strstr(options, "--test-reporter") != NULL && strstr(options, "-destination") == NULL)
        g_string_append(script, " --test-reporter-destination=stdout");
}

/* The command's own stay, as one may write the suite's coverage file. */
static void add_reporters(GString *script, const Invocation *invocation)
{
    g_autofree char *arguments = g_strjoinv(" ", invocation->arguments);
    add_missing_destination(script, invocation->before);
    if (strstr(arguments, "--test-reporter") == NULL &&
        strstr(invocation->before, "--test-reporter") == NULL)
        g_string_append(script, " --test-reporter=spec --test-reporter-destination=stdout");
    g_string_append(script, " --test-reporter=\"$GATE_IN/gate_node.cjs\""
                            " --test-reporter-destination=" REPORT_WORD);
    add_missing_destination(script, arguments);
}

static void write_script(GString *script, const Invocation *invocation, const Selection *selection)
{
    g_string_append_printf(script, "%s%s", NPM_PRELUDE, invocation->before);
    add_reporters(script, invocation);
    script_add_arguments(script, invocation, selection_is_whole(selection) ? NULL : is_target);
    g_auto(GStrv) units = selection_units(selection);
    FOR_EACH_STRING(unit, units)
        script_add_path(script, unit);
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_string_append(command, invocation->before);
    script_add_arguments(command, invocation, is_target_or_reporter);
    script_add_path(command, test->unit);
}

const Runner runner_node = {
    .name = "node",
    .words = WORDS("--test"),
    .sources = npm_sources,
    .settings = SETTINGS(TEST_DATA("node.config.json"), TEST_DATA("*.snapshot")),
    .detect = detect,
    .runs_file = runs_file,
    .reporters = (const Reporter *const[]){&reporter_node, NULL},
    .driver = &driver_host_node,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_events,
};
