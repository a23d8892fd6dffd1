#include "checks/tests/runners/class_names.h"
#include "checks/tests/runners/script.h"
#include "checks/tests/runners/test_files.h"
#include "gate/base/regex.h"

static const char *const settings_files[] = {"phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist",
                                             NULL};

static char *detect(const Project *project, const char *dir)
{
    if (!project_has_any(project, dir, settings_files))
        return NULL;
    g_autofree char *manifest = project_read(project, dir, "composer.json");
    /* Pest has PHPUnit's settings, and refuses to be run by it. */
    if (regex_finds(REGEX("\"pestphp/pest\""), manifest))
        return g_strdup("vendor/bin/pest");
    return g_strdup(regex_finds(REGEX("\"phpunit/phpunit\""), manifest) ? "vendor/bin/phpunit"
                                                                        : "phpunit");
}

static char *read_xml(const Project *project, const char *dir)
{
    FOR_EACH_STRING(name, settings_files) {
        g_autofree char *text = project_read(project, dir, name);
        if (text != NULL)
            return regex_remove(REGEX("(?s)<!--.*?(-->|\\z)"), text);
    }
    return NULL;
}

static void add_glob(GStrvBuilder *globs, const GMatchInfo *match)
{
    enum { ELEMENT = 1, ATTRIBUTES, PATH };
    g_autofree char *element = g_match_info_fetch(match, ELEMENT);
    g_autofree char *attributes = g_match_info_fetch(match, ATTRIBUTES);
    g_autofree char *written = g_strstrip(g_match_info_fetch(match, PATH));
    g_autofree char *path = path_join(".", written);
    g_autofree char *suffix = regex_capture(REGEX("\\bsuffix=['\"]([^'\"]*+)"), attributes);
    g_autofree char *glob =
        text_equal(element, "directory")
            ? g_strconcat(path, "/**/*", suffix ?: "Test.php", NULL)
            : g_strconcat(text_equal(element, "exclude") ? "!" : "", path, NULL);
    g_strv_builder_add(globs, glob);
}

static bool read_settings(Invocation *invocation, const Project *project, const char *dir)
{
    g_autofree char *xml = read_xml(project, dir);
    invocation->may_stop_early =
        regex_finds(REGEX("\\bstopOn(Failure|Error|Defect)=['\"]true"), xml);
    g_autofree char *suites = regex_capture(REGEX("(?s)(<testsuite\\b.*</testsuite>)"), xml);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    FOR_EACH_MATCH(match, REGEX("<(directory|file|exclude)\\b([^>]*+)>([^<]++)<"), suites ?: "")
        add_glob(builder, match);
    g_auto(GStrv) globs = g_strv_builder_end(builder);
    if (!arguments_match((Strings)invocation->arguments, REGEX("^(-c|--(no-)?configuration)")))
        invocation->test_files = test_files_from_globs((Strings)globs);
    return true;
}

static bool runs_file(const Invocation *invocation, const char *path)
{
    return regex_finds(invocation->test_files ?: REGEX("^(?!vendor/).*Test\\.php$"), path);
}

static bool has_own_choice(Strings arguments)
{
    return arguments_match(arguments, REGEX("^--filter"));
}

static bool is_in_the_way(Strings arguments, size_t index)
{
    return g_str_has_prefix(arguments[index], "--stop-on-") ||
           argument_is_valued(arguments, index, STRINGS("--log-junit"));
}

/* Before version 10 it takes only one file, so the files are chosen by their classes. Options come
 * first, as it reads none after a path. */
static void write_script(GString *script, const Invocation *invocation, const Selection *selection)
{
    g_auto(GStrv) classes = class_names_of(selection);
    g_string_append_printf(script, "%s --log-junit " REPORT_WORD, invocation->before);
    if (classes[0] != NULL)
        script_add_choice(script, "--filter=/\\b", (Strings)classes, "::/");
    script_add_arguments(script, invocation, is_in_the_way);
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_autofree char *class = class_name_of(test->unit);
    g_autofree char *method = class_method_of(test->name);
    g_autofree char *filter = g_strconcat(class, "::", method, NULL);
    g_string_append(command, invocation->before);
    script_add_words(command, STRINGS("--filter", filter));
    script_add_arguments(command, invocation, NULL);
}

const Runner runner_phpunit = {
    .name = "phpunit",
    .words = WORDS("(simple-)?phpunit(\\.phar)?|php (\\S*/)?phpunit(\\.phar)?"),
    .manifests = settings_files,
    .sources = STRINGS("*.php"),
    .settings = SETTINGS({"phpunit.xml*"}, {"phpunit.dist.xml"}),
    .detect = detect,
    .read_settings = read_settings,
    .runs_file = runs_file,
    .has_own_choice = has_own_choice,
    .is_optional = true,
    /* Since version 11, when the filter leaves none. */
    .no_tests_status = 1,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_junit,
};
