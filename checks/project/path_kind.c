#include "checks/project/path_kind.h"

#include "gate/base/glob.h"
#include "gate/base/regex.h"

bool path_is_test_by_convention(const char *path)
{
    const GRegex *folder = REGEX("(^|/)([Tt]ests?|spec|__tests__|__mocks__|__snapshots__|"
                                 "__fixtures__|testdata|unittests?|e2e|[^/]+\\.Tests)/");
    const GRegex *name = REGEX("(^|/)(conftest\\.py|tests?\\.(py|rs|c|cc|cpp|[cm]?[jt]s)|"
                               "test[_-][^/]*\\.(py|rb|c|cc|cpp|[cm]?[jt]s|sh))$|"
                               "[._-](test|spec)\\.[cm]?[jt]sx?$|"
                               "_(tests?|unittest|spec)\\.(py|go|rb|rs|c|cc|cpp|exs|dart|sh)$|"
                               "[a-z0-9]Tests?\\.(java|kt|scala|php|cs|swift)$");
    return regex_finds(folder, path) || regex_finds(name, path);
}

bool path_is_support(const char *path)
{
    const GRegex *support =
        REGEX("(?i)(^|/)test[_-]?(data/|(fixtures?|helpers?|support|utils?)[/.])");
    return regex_finds(support, path) ||
           (regex_finds(REGEX("(^|/)fixtures/"), path) && !path_is_code(path));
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
    const GRegex *code = REGEX("\\.(pyx?|[cm]?[jt]sx?|vue|svelte|go|rs|[ch]|[ch]pp|cc|cxx|hh|"
                               "java|kt|scala|rb|php|cs|swift|exs?|erl|dart|lua|pl|pm|zig)$");
    return regex_finds(code, path);
}

bool path_is_aside(const char *path)
{
    const GRegex *aside = REGEX("(?i)(^|/)_?(examples?|samples?|demos?|docs?|vendor|deps|"
                                "third[_-]?party|external|node_modules|fixtures|templates?|"
                                "bench(marks?|es)?|fuzz(ing)?|website)/");
    return regex_finds(aside, path);
}
