/* `go test`. Its units are packages, named by their folders. */
#include "checks/tests/runners/script.h"
#include "gate/base/regex.h"

static bool is_package(Strings arguments, size_t index)
{
    const GRegex *takes_value = REGEX("^--?(coverpkg|\\w*profile|o|outputdir|run|bench|skip)$");
    return regex_finds(REGEX("^\\.(/.*)?$|\\.\\.\\.$"), arguments[index]) &&
           (index == 0 || !regex_finds(takes_value, arguments[index - 1]));
}

static bool is_not_package(Strings arguments, size_t index)
{
    return !is_package(arguments, index);
}

/* Build tags decide which packages a pattern stands for. */
static bool is_not_about_tags(Strings arguments, size_t index)
{
    return !argument_is_valued(arguments, index, STRINGS("-tags", "--tags")) &&
           !regex_finds(REGEX("^--?(race|msan|asan)$"), arguments[index]);
}

static bool is_fail_fast(Strings arguments, size_t index)
{
    return regex_finds(REGEX("^--?(test\\.)?failfast(=|$)"), arguments[index]);
}

static bool is_package_or_fail_fast(Strings arguments, size_t index)
{
    return is_package(arguments, index) || is_fail_fast(arguments, index);
}

static bool pattern_covers(const char *pattern, const char *folder)
{
    g_autofree char *stem = regex_remove(REGEX("\\.\\.\\.$"), pattern);
    g_autofree char *top = path_join(".", stem);
    return text_equal(top, folder) || (!text_equal(stem, pattern) && path_below(top, folder));
}

static bool runs_file(const Invocation *invocation, const char *path)
{
    if (!g_str_has_suffix(path, "_test.go") ||
        regex_finds(REGEX("(^|/)(testdata/|vendor/|[._])"), path))
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    bool has_packages = false;
    Strings arguments = (Strings)invocation->arguments;
    for (size_t i = 0; arguments[i] != NULL; i++) {
        has_packages |= is_package(arguments, i);
        if (is_package(arguments, i) && pattern_covers(arguments[i], folder))
            return true;
    }
    return !has_packages && text_equal(folder, ".");
}

static char *detect(const Project *project, const char *dir)
{
    if (!project_has_any(project, dir, STRINGS("go.mod")))
        return NULL;
    FOR_EACH(const TreeFile, file, project->files) {
        if (path_below(dir, file->path) != NULL && g_str_has_suffix(file->path, "_test.go"))
            return g_strdup("go test ./...");
    }
    return NULL;
}

static void add_package(GString *script, const char *unit)
{
    g_autofree char *package = g_strconcat(text_equal(unit, ".") ? "" : "./", unit, NULL);
    script_add_word(script, package);
}

/* Subtests come with their test: the parts of one pattern cannot name several of them. */
static void add_names(GString *script, Strings names)
{
    g_auto(GStrv) tests = g_strdupv((GStrv)names);
    for (GStrv test = tests; *test != NULL; test++)
        (*test)[strcspn(*test, "/")] = '\0';
    if (tests[0] != NULL) {
        g_string_append(script, " -run");
        script_add_choice(script, "^", (Strings)tests, "$");
    }
}

static void add_other_packages(GString *script, const Invocation *invocation, Strings units)
{
    g_string_append(script, " $(go list -e -f '{{.Dir}}/.'");
    script_add_arguments(script, invocation, is_not_about_tags);
    script_add_arguments(script, invocation, is_not_package);
    g_string_append(script, " | sed \"s|^$PWD|.|\" | grep -vxF");
    FOR_EACH_STRING(unit, units) {
        g_autofree char *line =
            text_equal(unit, ".") ? g_strdup("./.") : g_strconcat("./", unit, "/.", NULL);
        script_add_words(script, STRINGS("-e", line));
    }
    g_string_append_c(script, ')');
}

static void write_script(GString *script, const Invocation *invocation, const Selection *selection)
{
    g_auto(GStrv) units = selection_units(selection);
    g_auto(GStrv) names = selection_names(selection);
    g_string_append_printf(script, "%s -json -count=1 -failfast=%s", invocation->before,
                           selection_bails(selection) ? "true" : "false");
    if (selection_is_instrumented(selection))
        g_string_append(script, " -vet=off");
    if (selection_excludes(selection) && units[0] != NULL) {
        add_other_packages(script, invocation, (Strings)units);
    } else {
        FOR_EACH_STRING(unit, units)
            add_package(script, unit);
    }
    script_add_arguments(script, invocation,
                         units[0] != NULL ? is_package_or_fail_fast : is_fail_fast);
    add_names(script, (Strings)names);
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_string_append(command, invocation->before);
    add_package(command, test->unit);
    if (*test->name != '\0')
        add_names(command, STRINGS(test->name));
}

/* Variables, earlier steps and packages that the shell finds would not reach `go list`. */
static bool isolates_units(const Invocation *invocation)
{
    return text_equal(invocation->before, "go test") && text_empty(invocation->after) &&
           !arguments_match((Strings)invocation->arguments,
                            REGEX("[$`<>]|^--?(C|mod\\w*|overlay|args)\\b"));
}

const Runner runner_go = {
    .name = "go",
    .words = WORDS("go test"),
    .sources = STRINGS("*.go"),
    .settings = SETTINGS(TEST_DATA("*.golden")),
    .detect = detect,
    .runs_file = runs_file,
    .module_file = "go.mod",
    .excludes = true,
    .compiles = true,
    .isolates_units = isolates_units,
    .selects_names = true,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_go,
    .read_log = report_read_go,
};
