/* CTest, with the build that it needs. Its tests are whole programs. */
#include "checks/tests/runners/script.h"
#include "gate/base/regex.h"

#define C_SUFFIX "\\.(c|h|cc|hh|cpp|hpp|cxx|hxx)"
#define C_FILE C_SUFFIX "$"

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

/* Compiled by the compiler's own list of what it read, and CMake's record of the flags. Programs,
 * libraries and the outputs of custom commands, whose inputs people list, are all made again. */
static bool is_object_or_its_record(const char *path)
{
    return regex_finds(
        REGEX("(^|/)(\\.ninja_(deps|log)$|CMakeFiles/[^/]+\\.dir/"
              "(.*\\.(c|cc|cpp|cxx)\\.(o|o\\.d|gcno)$|"
              "[^/]+\\.(make|internal|includecache)$|compiler_depend\\.ts$|DependInfo\\.cmake$|"
              "cmake_pch\\.|Unity/))"),
        path);
}

/* CMake writes this file last when it configures. 0 if the path is in no build folder. */
static gint64 find_configured_ns(const EarlierBuild *build, const char *path)
{
    for (g_autofree char *folder = g_strdup(path); path_go_up(folder);) {
        g_autofree char *stamp = path_join(folder, "CMakeFiles/cmake.check_cache");
        const gint64 *written_ns = g_tree_lookup(build->files, stamp);
        if (written_ns != NULL)
            return *written_ns;
    }
    return 0;
}

/* The cache and generated headers hold for as long as configuring reads the same files. */
static bool is_valid_configuration(const EarlierBuild *build, const char *path, gint64 written_ns)
{
    bool is_cache =
        regex_finds(REGEX("(^|/)(CMakeCache\\.txt$|CMakeFiles/\\d[\\w.-]*/[^/]+$)"), path);
    if (build->lacks_files || !(is_cache || pattern_finds(C_FILE, path)))
        return false;
    gint64 configured_ns = find_configured_ns(build, path);
    return configured_ns > 0 && configured_ns < build->first_read_ns &&
           (is_cache || written_ns < configured_ns);
}

static void choose_products(const EarlierBuild *build, GPtrArray *kept)
{
    FOR_EACH_NODE(node, build->files) {
        char *path = g_tree_node_key(node);
        if (is_object_or_its_record(path) ||
            is_valid_configuration(build, path, *(const gint64 *)g_tree_node_value(node)))
            g_ptr_array_add(kept, path);
    }
}

/* Other lines of a script could do anything to the objects: these only list files and tests. */
static const Products products = {
    .test_programs = STRINGS("*/ctest"),
    .follows = C_FILE,
    .follows_inert = "\\.cmake$|(^|/)CMakeLists\\.txt$",
    .inert = "(?im)^[ \\t]*+(#[^][\"\\n]*+|[\\w./-]+" C_SUFFIX "|"
             "(add_test|set_tests_properties) *+\\([^()#\"[]*+\\)|"
             "(add_executable|add_library|target_sources|target_link_libraries|(?=\\w*test)\\w++)"
             " *+\\((\\s*+[\\w$][\\w./:${}-]*+)*+\\s*+\\))?[ \\t\\r]*+\\n",
    .choose = choose_products,
};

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
    .products = &products,
    .reports_programs = true,
    .selects_names = true,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_junit,
    .read_log = report_read_ctest_log,
};
