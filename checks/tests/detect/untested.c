#include "checks/tests/detect/untested.h"

#include "checks/project/path_kind.h"
#include "checks/tests/detect/related.h"
#include "gate/base/regex.h"

struct Attribution {
    const CheckInput *input;
    const Project *base, *head;
    const GPtrArray *suites;
    GTree *related;    /* the tests of the changed code that is outside every suite */
    GTree *extensions; /* NULL until it is needed */
};

static bool is_code(const ChangedFile *file)
{
    return file_kind_of(file->after.mode != FILE_ABSENT ? &file->after : &file->before) ==
           KIND_CODE;
}

static bool any_includes(const Attribution *attribution, const char *path)
{
    FOR_EACH(const FoundSuite, suite, attribution->suites) {
        if (suite_includes(suite, attribution->head, path))
            return true;
    }
    return false;
}

Attribution *attribution_new(const CheckInput *input, const Project *base, const Project *head,
                             const GPtrArray *suites)
{
    Attribution *attribution = g_new(Attribution, 1);
    *attribution = (Attribution){input, base, head, suites};
    g_autoptr(GPtrArray) outside = g_ptr_array_new();
    FOR_EACH(const ChangedFile, file, input->change->files) {
        if (is_code(file) && !path_is_test(input->policy, file->path) &&
            !any_includes(attribution, file->path))
            g_ptr_array_add(outside, (char *)file->path);
    }
    attribution->related = related_tests_find(head, outside);
    return attribution;
}

void attribution_free(Attribution *attribution)
{
    g_tree_unref(attribution->related);
    g_clear_pointer(&attribution->extensions, g_tree_unref);
    g_free(attribution);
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
static bool is_for_others(Attribution *attribution, const FoundSuite *suite, const char *path)
{
    if (suite_takes_language(suite, path) || !path_is_code(path))
        return false;
    attribution->extensions = attribution->extensions ?: test_extensions(attribution->base);
    return string_map_has(attribution->extensions, strrchr(path, '.'));
}

static bool checks(Attribution *attribution, const FoundSuite *suite, const ChangedFile *file)
{
    if (!is_code(file))
        return !path_is_inert(file->path) || suite_owns(suite, file->path);
    if (suite_includes(suite, attribution->head, file->path))
        return true;
    if (is_for_others(attribution, suite, file->path))
        return false;
    const GPtrArray *tests = g_tree_lookup(attribution->related, file->path);
    FOR_EACH(const char, test, tests) {
        if (suite_includes(suite, attribution->head, test))
            return true;
    }
    return tests == NULL &&
           (suite_takes_language(suite, file->path) ||
            (path_is_code(file->path) && path_below(suite->dir, file->path) != NULL));
}

json_t *attribution_list(Attribution *attribution, const FoundSuite *suite)
{
    json_t *paths = json_array();
    FOR_EACH(const ChangedFile, file, attribution->input->change->files) {
        if (checks(attribution, suite, file))
            json_array_append_new(paths, json_text(file->path));
    }
    return paths;
}

bool attribution_needs(const Attribution *attribution, const FoundSuite *suite)
{
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    FOR_EACH(const ChangedFile, file, attribution->input->change->files) {
        if (!is_code(file) || !suite_takes_language(suite, file->path) ||
            path_below(suite->dir, file->path) == NULL)
            continue;
        if (path_is_code(file->path) || path_holds_tests(file->path))
            return true;
        g_ptr_array_add(scripts, (char *)file->path);
    }
    g_autoptr(GTree) related = related_tests_find(attribution->head, scripts);
    return g_tree_nnodes(related) > 0;
}

static bool is_checked(Attribution *attribution, const ChangedFile *file)
{
    FOR_EACH(const FoundSuite, suite, attribution->suites) {
        if (checks(attribution, suite, file))
            return true;
    }
    return false;
}

/* The runner that the change brings, or else the likeliest command. */
static char *advise(const Policy *policy, const Project *base, const Project *head,
                    const char *path)
{
    static const struct {
        const char *file, *pattern, *line;
    } signs[] = {
        {"Makefile", "(?m)^test *:", "test: make test"},
        {"Makefile", "(?m)^check *:", "test: make check"},
        {"pom.xml", "", "test: mvn -o test"},
        {"gradlew", "", "test: ./gradlew --offline test"},
        {"composer.json", "phpunit", "test: vendor/bin/phpunit"},
        {".rspec", "", "test: bundle exec rspec"},
    };
    g_autoptr(GPtrArray) brought = suites_find(policy, head, head);
    const FoundSuite *first = list_at(brought, 0);
    if (first != NULL && text_equal(first->dir, ".") && suite_takes_language(first, path))
        return g_strconcat("test: ", first->run, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        g_autofree char *text = project_read(base, ".", signs[i].file);
        if (text != NULL && pattern_finds(signs[i].pattern, text))
            return g_strdup(signs[i].line);
    }
    return g_strdup("test: YOUR COMMAND");
}

static const char *find_unrun(const Attribution *attribution, const char *path)
{
    const GPtrArray *tests = g_tree_lookup(attribution->related, path);
    FOR_EACH(const char, test, tests) {
        if (!any_includes(attribution, test))
            return test;
    }
    return NULL;
}

/* Where the policy lists the suites, code without any tests is the project's own choice. */
void attribution_describe_untested(Attribution *attribution, json_t *facts)
{
    const Policy *policy = attribution->input->policy;
    FOR_EACH(const ChangedFile, file, attribution->input->change->files) {
        const char *unrun = find_unrun(attribution, file->path);
        bool needs_tests =
            policy->test == NULL && path_is_code(file->path) && !path_is_prose(file->path);
        if ((unrun == NULL && !needs_tests) || is_checked(attribution, file))
            continue;
        g_autofree char *advice = advise(policy, attribution->base, attribution->head, file->path);
        json_put_text(facts, "untested", file->path);
        json_put_text(facts, "unrun", unrun);
        json_put_text(facts, "advice", advice);
        return;
    }
}
