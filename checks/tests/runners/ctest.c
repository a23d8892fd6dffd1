/* CTest, with the build that it needs. Its tests are whole programs. */
#include "checks/tests/runners/script.h"
#include "gate/base/regex.h"

const char *const native_sources[] = {"*.{c,h,cc,hh,cpp,hpp,cxx}", NULL};

static char *detect(const Project *project, const char *dir)
{
    g_autofree char *text = project_read(project, dir, "CMakeLists.txt");
    const GRegex *tests = REGEX("(?im)^[ \\t]*+(enable_testing *\\(|include *\\( *CTest *\\))");
    const GRegex *top = REGEX("(?im)^[ \\t]*+project *\\(");
    return regex_finds(tests, text) && regex_finds(top, text) ? g_strdup("ctest") : NULL;
}

static bool is_fail_fast(Strings arguments, size_t index)
{
    return text_equal(arguments[index], "--stop-on-failure");
}

/* Builds first, unless the command sees to that: programs left from another tree would lie. */
static void write_command(GString *script, const Invocation *invocation)
{
    g_autofree char *arguments = g_strjoinv(" ", invocation->arguments);
    g_autofree char *given = regex_capture(REGEX("--test-dir[ =](\\S+)"), arguments);
    const char *folder = given != NULL ? given : OWN_BUILD_FOLDER;
    bool builds = regex_finds(REGEX("--build|\\b(make|ninja|cd)\\b"), invocation->before) ||
                  regex_finds(REGEX("--preset|--build-and-test"), arguments);
    bool configures = strstr(invocation->before, "cmake") != NULL;
    if (!builds && !configures)
        g_string_append_printf(script, "cmake -S . -B %s && cmake --build %s -j \"$(nproc)\" && ",
                               folder, folder);
    g_string_append(script, invocation->before);
    script_add_arguments(script, invocation, is_fail_fast);
    if (!builds && !configures && given == NULL)
        g_string_append(script, " --test-dir " OWN_BUILD_FOLDER);
}

static void add_names(GString *script, Strings names)
{
    if (strings_empty(names))
        return;
    g_string_append(script, " -R");
    script_add_choice(script, "^", names, "$");
}

static void write_script(GString *script, const Invocation *invocation, const Selection *selection)
{
    g_auto(GStrv) names = selection_names(selection);
    write_command(script, invocation);
    g_string_append(script, " --output-on-failure --output-junit " REPORT_WORD);
    add_names(script, (Strings)names);
    if (selection_bails(selection))
        g_string_append(script, " --stop-on-failure");
    /* A program does not know which test it is, so CTest's `Start` lines go among the probes'. */
    if (selection_is_traced(selection))
        g_string_append(script, " -j 1 >>" TRACE_WORD);
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    write_command(command, invocation);
    add_names(command, STRINGS(test->name));
}

static const TestLines test_commands = {
    "(?i)^\\s*(?!(else|end)?(if|foreach|function|macro)\\b)(?=\\w+\\s*\\().*test",
    .last = "\\)\\s*$", .lists_files = true};

static const SettingsFile settings[] = {
    {"CMakeLists.txt", .passages = "\\b(?:DISABLED|WILL_FAIL)\\s++(?i:true|on|yes|1)\\b",
     .test_lines = &test_commands},
    {"CMakeLists.txt", .passages = "(?im)^[ \\t]*+add_subdirectory *+\\(([^)]*+)",
     .role = SETTINGS_MEMBERS},
    {"CMakePresets.json", STRINGS("testPresets")},
    {"CTestCustom.cmake*"},
    TEST_DATA("CTestConfig.cmake*"),
    {NULL},
};

const Runner runner_ctest = {
    .name = "ctest",
    .words = WORDS("ctest"),
    .manifests = STRINGS("CMakeLists.txt"),
    .sources = native_sources,
    .settings = settings,
    .detect = detect,
    .builds_first = true,
    .compiles = true,
    .reports_programs = true,
    .selects_names = true,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_junit,
    .read_log = report_read_ctest_log,
};
