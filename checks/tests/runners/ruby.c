/* RSpec, and minitest and test-unit behind Rake or Rails. A task may start any of the three, so
 * gate's plugins for all of them are always loaded. */
#include "checks/project/path_kind.h"
#include "checks/tests/runners/script.h"
#include "checks/tests/runners/test_files.h"
#include "gate/base/regex.h"

REPORTER(reporter_ruby_events, "gate_events.rb");
REPORTER(reporter_minitest, "gate_minitest.rb");
REPORTER(reporter_rspec, "gate_rspec.rb");

enum { SAMPLED_FILES = 20 };

/* A project may well have both. */
static const char *const rspec_sources[] = {"*.rb", NULL};
static const char *const minitest_sources[] = {"*.rb", "*.rake", NULL};
static const Reporter *const reporters[] = {&reporter_ruby_events, &reporter_minitest,
                                            &reporter_rspec, NULL};

/* Whether one of the first Ruby files in the folder shows the sign. */
static bool tests_show(const Project *project, const char *dir, const char *folder,
                       const GRegex *sign)
{
    g_autofree char *tests = path_join(dir, folder);
    unsigned sampled = 0;
    FOR_EACH(const TreeFile, file, project->files) {
        const char *path = path_below(tests, file->path);
        if (!regex_finds(REGEX("(^|[/_])(test|spec|helper)[^/]*\\.rb$"), path) ||
            path_is_fixture(path) || sampled++ >= SAMPLED_FILES)
            continue;
        g_autofree char *text = project_text(project->view, file);
        if (regex_finds(sign, text))
            return true;
    }
    return false;
}

static bool has_minitest(const Project *project, const char *dir, const char *folder)
{
    return tests_show(project, dir, folder,
                      REGEX("(?i)minitest|test(/|-|::)unit|rails/test_help|ActiveSupport::TestCase|"
                            "(?m:^)[ \\t]*+def test_"));
}

static bool has_rspec(const Project *project, const char *dir)
{
    return tests_show(project, dir, "spec", REGEX("RSpec|['\"]rspec|\\bexpect\\(.*\\)\\.to\\b"));
}

static char *bundled(const Project *project, const char *dir, const char *command)
{
    return g_strconcat(project_has_any(project, dir, STRINGS("Gemfile")) ? "bundle exec " : "",
                       command, NULL);
}

static char *detect_rspec(const Project *project, const char *dir)
{
    g_autofree char *options = project_read(project, dir, ".rspec");
    bool is_elsewhere = regex_finds(REGEX("--(default-path|pattern)"), options);
    return is_elsewhere || has_rspec(project, dir) ? bundled(project, dir, "rspec") : NULL;
}

/* An engine has the program too, and its application among the tests. */
static char *detect_rails(const Project *project, const char *dir)
{
    g_autofree char *program = project_read(project, dir, "bin/rails");
    bool can_test = regex_finds(REGEX("rails/(engine/)?commands"), program);
    return can_test && tests_show(project, dir, "test", REGEX("(?m)^[ \\t]*+(test |def test_)"))
               ? g_strdup("bin/rails test")
               : NULL;
}

static char *detect_rake(const Project *project, const char *dir)
{
    g_autofree char *rakefile = project_read(project, dir, "Rakefile");
    if (rakefile == NULL || !(has_minitest(project, dir, "test") ||
                              (has_minitest(project, dir, "spec") && !has_rspec(project, dir))))
        return NULL;
    if (regex_finds(REGEX("TestTask\\.\\w+[ (:'\"]++spec\\b"), rakefile))
        return bundled(project, dir, "rake spec");
    return regex_finds(REGEX("TestTask|\\btask\\W++test\\b|\\bHoe\\b"), rakefile)
               ? bundled(project, dir, "rake test")
               : NULL;
}

static bool read_rspec_settings(Invocation *invocation, const Project *project, const char *dir)
{
    g_autofree char *options = project_read(project, dir, ".rspec");
    g_autofree char *pattern =
        regex_capture(REGEX("(?<!\\S)(?:--pattern|-P)[ =]++['\"]?([^\\s'\"]++)"), options);
    /* One that does not name the folder of the specs starts from it. */
    if (pattern != NULL && !regex_finds(REGEX("^(\\./)?spec/|^\\*\\*|^\\{"), pattern))
        text_setf(&pattern, "{spec/,}%s", pattern);
    invocation->test_files = pattern != NULL ? test_files_from_globs(STRINGS(pattern)) : NULL;
    return true;
}

static bool read_task_settings(Invocation *invocation, const Project *project, const char *dir)
{
    g_autofree char *rakefile = project_read(project, dir, "Rakefile");
    g_autofree char *pattern = regex_capture(
        REGEX("\\.(?:pattern|test_files|test_globs) *+= "
              "*+(?:FileList|Dir(?:\\.glob)?)?[[(]?['\"]([^'\"#]++)['\"][])]?\\s*+\\n"),
        rakefile);
    /* Rake leaves out the tasks that follow one with a failure. */
    invocation->may_stop_early =
        regex_finds(REGEX("(?s)(Test|Rake)Task\\.(?:new|create).*(?1)Task\\.(?:new|create)"),
                    rakefile) &&
        regex_finds(REGEX("\\btask\\W++(test|spec)['\"]?(:| *+=>)"), rakefile);
    if (pattern != NULL && !invocation->may_stop_early)
        invocation->test_files = test_files_from_globs(STRINGS(pattern, "!**/*helper.rb"));
    return has_minitest(project, dir, "test") || has_minitest(project, dir, "spec") ||
           has_rspec(project, dir);
}

static bool runs_spec(const Invocation *invocation, const char *path)
{
    return regex_finds(invocation->test_files ?: REGEX("^spec/.*_spec\\.rb$"), path);
}

static bool runs_test(const Invocation *invocation, const char *path)
{
    return regex_finds(
        invocation->test_files
            ?: REGEX("^(test|spec)/(.*/)?((test|spec)_(?!helper)[^/]*|[^/]*_(test|spec))\\.rb$"),
        path);
}

/* `rake test lint` has a second task. */
static bool has_no_other_task(Strings arguments)
{
    return !arguments_match(arguments, REGEX("^[\\w:]+$"));
}

static void write_script(GString *script, const Invocation *invocation, const Selection *selection)
{
    g_string_append_printf(
        script, "export SPEC_OPTS=\"$SPEC_OPTS --require $GATE_IN/gate_rspec.rb --%sfail-fast\"\n",
        selection_bails(selection) ? "" : "no-");
    script_add_program(script, invocation->before, "RUBYOPT", "-r$GATE_IN/gate_minitest.rb", ' ');
    script_add_arguments(script, invocation, NULL);
}

static void reproduce_rspec(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_autofree char *name = regex_remove(REGEX(" \\(example \\d+\\)$"), test->name);
    g_string_append(command, invocation->before);
    script_add_path(command, test->unit);
    if (*name != '\0')
        script_add_words(command, STRINGS("--example", name));
}

/* Rake hands its options to a shell, so the pattern keeps only the letters of the name. */
static char *pattern_of(const TestCase *test)
{
    const char *mark = strchr(test->name, '#');
    g_autofree char *letters = mark ? regex_replace(REGEX("\\W++"), mark + 1, ".+") : NULL;
    return letters != NULL ? g_strdup_printf("--name=/%s$/", letters) : NULL;
}

static void reproduce_rake(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_autofree char *pattern = pattern_of(test);
    if (pattern == NULL && *test->name != '\0') {
        g_autofree char *rspec =
            regex_replace(REGEX("\\S*rake \\w+$"), invocation->before, "rspec");
        reproduce_rspec(command, &(Invocation){.before = rspec}, test);
        return;
    }
    g_autofree char *file = g_strconcat("TEST=", test->unit, NULL);
    g_autofree char *options = pattern != NULL ? g_strconcat("TESTOPTS=", pattern, NULL) : NULL;
    g_string_append(command, invocation->before);
    script_add_words(command, STRINGS(file, options));
}

static void reproduce_rails(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_autofree char *pattern = pattern_of(test);
    g_string_append(command, invocation->before);
    script_add_path(command, test->unit);
    script_add_words(command, STRINGS(pattern));
}

#define RUBY_RUNNER                                                                                \
    .excludes = true, .selects_names = true, .is_optional = true, .reporters = reporters,          \
    .write_script = write_script, .read = report_read_events

const Runner runner_rspec = {
    .name = "rspec",
    .words = WORDS("rspec"),
    .manifests = STRINGS(".rspec"),
    .sources = rspec_sources,
    .settings = SETTINGS({".rspec"}),
    .detect = detect_rspec,
    .read_settings = read_rspec_settings,
    .runs_file = runs_spec,
    .write_reproduction = reproduce_rspec,
    RUBY_RUNNER,
};

static const TestLines test_tasks = {"^\\S*(Test|Rake)Task\\.\\w+.*\\bdo\\b", .last = "^end\\b"};

static const SettingsFile task_settings[] = {
    {"Rakefile", .passages = SETTINGS_BLOCK("\\S*(?:Test|Rake)Task\\."), .role = SETTINGS_TEST_DATA,
     .test_lines = &test_tasks},
    TEST_DATA(".rspec"),
    {NULL},
};

const Runner runner_rails = {
    .name = "rails",
    .words = WORDS("rails test"),
    .sources = minitest_sources,
    .settings = task_settings,
    .detect = detect_rails,
    .runs_file = runs_test,
    .write_reproduction = reproduce_rails,
    RUBY_RUNNER,
};

const Runner runner_rake = {
    .name = "rake",
    .words = WORDS("rake (test|spec)"),
    .sources = minitest_sources,
    .settings = task_settings,
    .detect = detect_rake,
    .runs_tests = has_no_other_task,
    .read_settings = read_task_settings,
    .runs_file = runs_test,
    .write_reproduction = reproduce_rake,
    RUBY_RUNNER,
};
