/* `meson test`, with the setup that it needs. Its tests are whole programs. It refuses a name that
 * it does not know, as the base may not, so it always runs them all. */
#include "checks/tests/runners/script.h"
#include "gate/base/regex.h"

static char *detect(const Project *project, const char *dir)
{
    g_autofree char *top = project_read(project, dir, "meson.build");
    if (!regex_finds(REGEX("(?m)^[ \\t]*+project *\\("), top) ||
        strstr(dir, "subprojects/") != NULL)
        return NULL;
    FOR_EACH(const TreeFile, file, project->files) {
        bool is_own =
            path_below(dir, file->path) != NULL && text_equal(path_name(file->path), "meson.build");
        g_autofree char *text = is_own ? project_text(project->view, file) : NULL;
        if (regex_finds(REGEX("(?m)^[ \\t]*+test *\\("), text))
            return g_strdup("meson test");
    }
    return NULL;
}

static char *given_folder(Strings arguments)
{
    g_autofree char *text = g_strjoinv(" ", (GStrv)arguments);
    return regex_capture(REGEX("(?<!\\S)-C *(\\S+)"), text);
}

/* Its log is found only in the tree, and under its usual name. */
static bool runs_tests(Strings arguments)
{
    g_autofree char *folder = given_folder(arguments);
    return !regex_finds(REGEX("^['\"]?([/$~]|\\.\\.)"), folder) &&
           !arguments_match(arguments, REGEX("^--(list|logbase|benchmark)"));
}

static bool is_fail_fast(Strings arguments, size_t index)
{
    return argument_is_valued(arguments, index, STRINGS("--maxfail"));
}

static void write_command(GString *script, const Invocation *invocation)
{
    g_autofree char *given = given_folder((Strings)invocation->arguments);
    bool configures = regex_finds(REGEX("\\b(meson|cd)\\b(?! test$)"), invocation->before);
    const char *folder = given ?: OWN_BUILD_FOLDER;
    if (!configures)
        g_string_append_printf(script, "{ [ -e %s/build.ninja ] || meson setup %s; } && ", folder,
                               folder);
    g_string_append(script, invocation->before);
    script_add_arguments(script, invocation, is_fail_fast);
    if (!configures && given == NULL)
        g_string_append(script, " -C " OWN_BUILD_FOLDER);
}

static void write_script(GString *script, const Invocation *invocation,
                         G_GNUC_UNUSED const Selection *selection)
{
    write_command(script, invocation);
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    write_command(command, invocation);
    if (*test->name != '\0')
        script_add_words(command, STRINGS("--print-errorlogs", test->name));
}

static const TestLines test_calls = {
    "(?i)^\\s*(?!(el)?if\\b|foreach\\b|project\\b)(?=(\\w+\\s*\\+?=\\s*)?\\w+\\s*\\().*test",
    .last = "\\)\\s*$", .lists_files = true};

const Runner runner_meson = {
    .name = "meson",
    .words = WORDS("meson test"),
    .manifests = STRINGS("meson.build"),
    .sources = native_sources,
    .settings = SETTINGS(
        {"meson.build", .passages = "\\bshould_fail\\s*+:\\s*+true", .test_lines = &test_calls},
        {"meson.build", .passages = "(?m)^[ \\t]*+subdir *+\\(([^)]*+)", .role = SETTINGS_MEMBERS}),
    .detect = detect,
    .runs_tests = runs_tests,
    .builds_first = true,
    .compiles = true,
    .reports_programs = true,
    .is_optional = true,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .report_files = "**/meson-logs/testlog*.json",
    .read = report_read_meson,
};
