#include "checks/project/path_kind.h"

#include "checks/syntax/language.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

#define FOLDER(names) "(^|/)(" names ")/"
#define VENDORED "vendor|third[_-]?party|node_modules"
#define DOCUMENTATION "docs?|examples?|samples?"

bool path_is_test_by_convention(const char *path)
{
    const GRegex *folder = REGEX("(^|/)([Tt]ests?|spec|__tests__|__mocks__|__snapshots__|"
                                 "__fixtures__|testdata|unittests?|e2e|[^/]+\\.Tests)/");
    const GRegex *without_grammar =
        REGEX("^(tests?|test[_-].*)\\.(cc|cpp)$|_(tests?|unittest|spec)\\.(cc|cpp|exs|dart)$|"
              "[a-z0-9]Tests?\\.(scala|swift)$");
    const Language *language = language_of_path(path);
    bool has_rule = language != NULL && language->test_files != NULL;
    return regex_finds(folder, path) ||
           regex_finds(has_rule ? regex_constant(language->test_files) : without_grammar,
                       path_name(path));
}

bool path_resembles_test(const char *path)
{
    const GRegex *looser =
        REGEX(FOLDER("[\\w-]*(?<!la|con|pro|at|grea|fas)tests?|fixtures?|t") "|\\.(test|spec)\\.");
    return path_is_test_by_convention(path) || regex_finds(looser, path);
}

bool path_holds_tests(const char *path)
{
    const GRegex *name =
        REGEX("(?i)^(?!conftest|.*(helper|support|util))(?=.*(test|spec|\\.(t|bats)$))"
              "(?-i).*\\.(?!json|ya?ml|xml|txt|md|snap|h)\\w+$");
    return regex_finds(name, path_name(path)) && path_is_test_by_convention(path);
}

bool path_is_fixture(const char *path)
{
    return regex_finds(REGEX(FOLDER("test[_-]?data|_*fixtures_*")), path);
}

bool path_is_test_support(const char *path)
{
    const GRegex *named =
        REGEX("(?i)(^|/)test[_-]?(data/|(fixtures?|helpers?|support|utils?)[/.])");
    return regex_finds(named, path) || (path_is_fixture(path) && !path_is_code(path));
}

bool path_is_test(const Policy *policy, const char *path)
{
    FOR_EACH(const TestSuite, suite, policy->test) {
        if (glob_match_paths(suite->files, path) || glob_match_paths(suite->support, path))
            return true;
    }
    return path_is_test_by_convention(path);
}

bool path_is_prose(const char *path)
{
    const GRegex *prose = REGEX(
        "(?i)\\.(md|markdown|rst|adoc|png|jpe?g|gif|svg|ico|webp|pdf)$|^(docs?|\\.github)/|"
        "(^|/)(readme|licen[cs]e|copying|notice|authors|contributors|change(log|s)|history|news|"
        "codeowners|\\.gitignore|\\.mailmap|\\.editorconfig)(\\.txt)?$");
    return regex_finds(prose, path);
}

bool path_is_code(const char *path)
{
    const Language *language = language_for_imports(path);
    return language != NULL ? !language->is_glue
                            : regex_finds(REGEX("\\.(exs?|erl|lua|pl|pm|zig)$"), path);
}

bool path_is_documentation(const char *path)
{
    return regex_finds(REGEX("(?i)\\.(mdx?|rst|adoc|pod)$|" FOLDER(DOCUMENTATION)), path);
}

bool path_is_vendored(const char *path)
{
    return regex_finds(REGEX(FOLDER(VENDORED)), path);
}

bool path_is_peripheral(const char *path)
{
    const GRegex *folder =
        REGEX("(?i)" FOLDER("_?(" DOCUMENTATION "|" VENDORED "|demos?|deps|external|fixtures|"
                            "templates?|bench(marks?|es)?|fuzz(ing)?|website)"));
    return regex_finds(folder, path);
}
