/* Maven and Gradle, which leave a JUnit report for each class. */
#include "checks/project/path_kind.h"
#include "checks/tests/runners/class_names.h"
#include "checks/tests/runners/script.h"
#include "gate/base/regex.h"

REPORTER(reporter_gradle, "gate.gradle");

#define EXTENSION "\\.(java|kt|scala|groovy)$"

static const char *const sources[] = {"*.{java,kt,scala,groovy}", NULL};

static bool has_tests(const Project *project, const char *dir)
{
    FOR_EACH(const TreeFile, file, project->files) {
        const char *path = path_below(dir, file->path);
        if (regex_finds(REGEX(EXTENSION), path) && path_is_test_by_convention(path))
            return true;
    }
    return false;
}

static char *detect_maven(const Project *project, const char *dir)
{
    if (!project_has_any(project, dir, STRINGS("pom.xml")) || !has_tests(project, dir))
        return NULL;
    return g_strdup(project_has_any(project, dir, STRINGS("mvnw")) ? "./mvnw -o test"
                                                                   : "mvn -o test");
}

static char *detect_gradle(const Project *project, const char *dir)
{
    if (!project_has_any(project, dir,
                         STRINGS("build.gradle", "build.gradle.kts", "settings.gradle",
                                 "settings.gradle.kts")) ||
        !has_tests(project, dir))
        return NULL;
    return g_strdup(project_has_any(project, dir, STRINGS("gradlew")) ? "./gradlew --offline test"
                                                                      : "gradle --offline test");
}

static bool maven_runs_tests(Strings arguments)
{
    return arguments_match(arguments, REGEX("^(test|package|verify|install)$")) &&
           !arguments_match(arguments, REGEX("^-D(skipTests|maven\\.test\\.skip)(=true)?$"));
}

static bool gradle_runs_tests(Strings arguments)
{
    g_autofree char *text = g_strjoinv(" ", (GStrv)arguments);
    return arguments_match(arguments, REGEX("(^|:)(test\\w*|\\w+Test|check|build)$")) &&
           !regex_finds(REGEX("(-x|--exclude-task) (test|check)\\b"), text);
}

/* `-Dtest` overrides what the pom leaves out, and reaches only Surefire's tests. */
static bool read_maven_settings(Invocation *invocation, const Project *project, const char *dir)
{
    const GRegex *choice =
        REGEX("(?s)maven-surefire-plugin<(?:(?!</plugin>|<(in|ex)cludes).)*+<(in|ex)cludes");
    FOR_EACH(const TreeFile, file, project->files) {
        bool is_pom =
            path_below(dir, file->path) != NULL && text_equal(path_name(file->path), "pom.xml");
        g_autofree char *text = is_pom ? project_text(project->view, file) : NULL;
        invocation->selectable &= !regex_finds(choice, text);
        invocation->may_stop_early |= regex_finds(REGEX("<skipAfterFailureCount>"), text);
    }
    return true;
}

static bool maven_runs_file(G_GNUC_UNUSED const Invocation *invocation, const char *path)
{
    return regex_finds(
        REGEX("(^|/)src/test/(?!resources/).*/(Test[^/]*|[^/]*Test(s|Case)?)" EXTENSION), path);
}

static bool gradle_runs_file(G_GNUC_UNUSED const Invocation *invocation, const char *path)
{
    return regex_finds(REGEX("(^|/)src/\\w*[tT]est/(?!resources/).*/(Test[^/]*|[^/"
                             "]*(Test(s|Case)?|Spec))" EXTENSION),
                       path);
}

static bool is_later_phase(Strings arguments, size_t index)
{
    return regex_finds(REGEX("^(package|verify|install|(\\S*:)?(check|build))$"), arguments[index]);
}

/* Later phases may check the coverage of whatever ran. */
static bool has_own_choice(Strings arguments)
{
    return arguments_have(arguments, is_later_phase) ||
           arguments_match(arguments, REGEX("^(-Dtest=|--tests)"));
}

static Hidden hidden_by_failure(const Invocation *invocation)
{
    return arguments_have((Strings)invocation->arguments, is_later_phase) ? HIDDEN_STEPS
                                                                          : HIDDEN_NOTHING;
}

static bool is_fail_fast(Strings arguments, size_t index)
{
    return regex_finds(REGEX("^(-ff|--fail-fast|-D\\S*skipAfterFailureCount.*)$"),
                       arguments[index]);
}

static void add_maven_choice(GString *script, const char *choice)
{
    g_autofree char *option = g_strconcat("-Dtest=", choice, NULL);
    script_add_words(script, STRINGS(option, "-DfailIfNoTests=false",
                                     "-Dsurefire.failIfNoSpecifiedTests=false"));
}

static void write_maven(GString *script, const Invocation *invocation, const Selection *selection)
{
    g_auto(GStrv) classes = class_names_of(selection);
    /* Surefire 2 would leave out every frame that is not the test's own. */
    g_string_append_printf(script, "%s --batch-mode --fail-at-end -DtrimStackTrace=false",
                           invocation->before);
    script_add_arguments(script, invocation, is_fail_fast);
    g_autofree char *outer = g_strjoinv(",", classes);
    g_autofree char *choice = regex_replace(REGEX("[^,]++"), outer, "\\0,\\0$*");
    if (*choice != '\0')
        add_maven_choice(script, choice);
}

static void write_gradle(GString *script, const Invocation *invocation,
                         G_GNUC_UNUSED const Selection *selection)
{
    g_string_append_printf(script,
                           "%s --no-daemon --continue --init-script \"$GATE_IN/gate.gradle\"",
                           invocation->before);
    script_add_arguments(script, invocation, is_fail_fast);
}

/* The class, and after `separator` the method if that is known. */
static char *name_test(const TestCase *test, const char *separator)
{
    g_autofree char *class = class_name_of(test->unit);
    g_autofree char *method = strstr(test->name, "::") == NULL ? class_method_of(test->name) : NULL;
    return g_strconcat(class, method != NULL ? separator : NULL, method, NULL);
}

static void reproduce_maven(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_autofree char *choice = name_test(test, "#");
    g_string_append(command, invocation->before);
    script_add_arguments(command, invocation, NULL);
    if (*test->unit != '\0')
        add_maven_choice(command, choice);
}

static bool is_not_about_gradle(Strings arguments, size_t index)
{
    return !regex_finds(REGEX("^(--offline$|--no-daemon$|-[PD].)"), arguments[index]);
}

static void reproduce_gradle(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_autofree char *choice = name_test(test, ".");
    g_autofree char *module = regex_capture(REGEX("^(.*?)src/test/"), test->unit);
    g_string_append(command, invocation->before);
    if (module == NULL) {
        script_add_arguments(command, invocation, NULL);
        return;
    }
    /* Any other module would fail for having no such test. */
    if (*module != '\0')
        script_add_words(command, STRINGS("-p", module));
    script_add_words(command, STRINGS(*module != '\0' ? "test" : ":test", "--tests", choice));
    script_add_arguments(command, invocation, is_not_about_gradle);
}

#define IN_TESTS "(^|/)src/test/"

static bool has_generated_sources(const EarlierBuild *build)
{
    FOR_EACH_NODE(node, build->files) {
        if (strstr(g_tree_node_key(node), "target/generated-") != NULL)
            return true;
    }
    return false;
}

/* The compiler copies constants and signatures from class to class, and nothing records that. So a
 * class is kept only while other sources differ in no more than their methods' bodies. An
 * annotation processor may need to see all the sources at once. */
static void choose_maven_products(const EarlierBuild *build, GPtrArray *kept)
{
    bool tests_differ = false;
    FOR_EACH(const char, path, build->differences) {
        tests_differ |= pattern_finds(IN_TESTS, path);
        if (!pattern_finds(IN_TESTS, path) && g_str_has_suffix(path, ".java") &&
            has_generated_sources(build))
            return;
    }
    const GRegex *of_main =
        REGEX("(^|/)target/(classes|generated-sources|maven-status/[^/]+/compile)/");
    const GRegex *of_tests =
        REGEX("(^|/)target/(test-classes|generated-test-sources|maven-status)/");
    FOR_EACH_NODE(node, build->files) {
        char *path = g_tree_node_key(node);
        if (regex_finds(of_main, path) || (!tests_differ && regex_finds(of_tests, path)))
            g_ptr_array_add(kept, path);
    }
}

/* What Maven calls incremental compiles a whole module for any edit. With so little to do, its JVM
 * would spend most of the time optimising itself. */
static const Products maven_products = {
    .test_writes = STRINGS("*/target/surefire*", "*/target/failsafe*"),
    .follows = IN_TESTS,
    .follows_inert = "\\.java$",
    .prelude = "export MAVEN_OPTS=\"-XX:TieredStopAtLevel=1 $MAVEN_OPTS "
               "-Dmaven.compiler.useIncrementalCompilation=false\"; ",
    .choose = choose_maven_products,
};

#define JVM_RUNNER                                                                                 \
    .sources = sources, .has_own_choice = has_own_choice, .has_display_names = true,               \
    .is_optional = true, .hidden_by_failure = hidden_by_failure, .read = report_read_junit,        \
    .settings = settings

static const SettingsFile settings[] = {
    TEST_DATA("junit-platform.properties"), TEST_DATA("testng.xml"), {NULL}};

const Runner runner_maven = {
    .name = "maven",
    .words = WORDS("mvnw?"),
    JVM_RUNNER,
    .detect = detect_maven,
    .runs_tests = maven_runs_tests,
    .read_settings = read_maven_settings,
    .runs_file = maven_runs_file,
    .products = &maven_products,
    .write_script = write_maven,
    .write_reproduction = reproduce_maven,
    .report_files = "**/{surefire,failsafe}-reports/TEST-*.xml",
};

const Runner runner_gradle = {
    .name = "gradle",
    .words = WORDS("gradlew?"),
    JVM_RUNNER,
    .detect = detect_gradle,
    .runs_tests = gradle_runs_tests,
    .runs_file = gradle_runs_file,
    .reporters = (const Reporter *const[]){&reporter_gradle, NULL},
    .write_script = write_gradle,
    .write_reproduction = reproduce_gradle,
    .report_files = "**/test-results/**/TEST-*.xml",
};
