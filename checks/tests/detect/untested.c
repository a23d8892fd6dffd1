#include "checks/tests/detect/untested.h"

#include "checks/project/path_kind.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

/* A command that gate does not know may test anything in its folder. */
static bool takes_language(const FoundSuite *suite, const char *path)
{
    Strings sources = suite->base->runner->sources;
    return sources != NULL ? glob_match_paths(sources, path) : path_below(suite->dir, path) != NULL;
}

/* The extensions of the code that is named as tests are. */
static GTree *test_extensions(const Project *project)
{
    GTree *extensions = string_map_new(NULL);
    FOR_EACH(const TreeFile, file, project->files) {
        const char *name = path_name(file->path);
        if (path_is_code(name) && path_is_test_by_convention(name))
            string_map_put(extensions, strrchr(name, '.'), NULL);
    }
    return extensions;
}

/* Python's tests may well reach a module in C, but not a language that has tests of its own. */
static bool is_reached(const GPtrArray *suites, const Project *base, GTree **extensions,
                       const char *path)
{
    bool is_within = false;
    FOR_EACH(const FoundSuite, suite, suites) {
        if (takes_language(suite, path))
            return true;
        is_within |= path_below(suite->dir, path) != NULL;
    }
    if (is_within && *extensions == NULL)
        *extensions = test_extensions(base);
    return is_within && !string_map_has(*extensions, strrchr(path, '.'));
}

const char *untested_find(const Change *change, const Project *base, const GPtrArray *suites)
{
    g_autoptr(GTree) extensions = NULL;
    FOR_EACH(const ChangedFile, file, change->files) {
        if (path_is_code(file->path) && !path_is_prose(file->path) &&
            !is_reached(suites, base, &extensions, file->path))
            return file->path;
    }
    return NULL;
}

/* The runner that the change brings, or else the likeliest command. */
char *untested_advise(const Policy *policy, const Project *base, const Project *head,
                      const char *path)
{
    static const struct {
        const char *file, *pattern, *line;
    } signs[] = {
        {"Makefile", "(?m)^test *:", "test: make test"},
        {"Makefile", "(?m)^check *:", "test: make check"},
        {"pom.xml", "", "test: {run: mvn -o test, report: \"**/surefire-reports/*.xml\"}"},
        {"gradlew", "",
         "test: {run: ./gradlew --offline test, report: \"**/test-results/**/*.xml\"}"},
        {"composer.json", "phpunit", "test: vendor/bin/phpunit --log-junit {report}"},
        {".rspec", "", "test: bundle exec rspec {tests}"},
    };
    g_autoptr(GPtrArray) brought = suites_find(policy, head, head);
    const FoundSuite *first = list_at(brought, 0);
    if (first != NULL && text_equal(first->dir, ".") && takes_language(first, path))
        return g_strconcat("test: ", first->run, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        g_autofree char *text = project_read(base, ".", signs[i].file);
        if (text != NULL && pattern_finds(signs[i].pattern, text))
            return g_strdup(signs[i].line);
    }
    return g_strdup("test: YOUR COMMAND");
}
