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

static bool is_text_for_people(const char *path)
{
    const GRegex *prose = REGEX(
        "(?i)\\.(md|markdown|rst|adoc)$|"
        "(^|/)(readme|licen[cs]e|copying|notice|authors|contributors|change(log|s)|history|news|"
        "codeowners|\\.gitignore|\\.mailmap|\\.editorconfig)(\\.txt)?$");
    return regex_finds(prose, path);
}

static bool is_asset(const char *path)
{
    const GRegex *asset = REGEX("(?i)\\.(png|jpe?g|gif|svg|ico|icns|webp|avif|bmp|tiff?|psd|pdf|"
                                "woff2?|[ot]tf|eot|mp[34]|m4[av]|mov|webm|mkv|avi|ogg|wav|flac)$");
    return regex_finds(asset, path);
}

bool path_is_prose(const char *path)
{
    return is_text_for_people(path) || is_asset(path) ||
           regex_finds(REGEX("(?i)^(docs?|\\.github)/"), path);
}

bool path_is_inert(const char *path)
{
    return path_is_prose(path) && !path_is_code(path) && !path_is_test_support(path);
}

static bool is_program(const TreeFile *file)
{
    const GRegex *other = REGEX(
        "(?i)\\.(ipynb|tf|hcl|sql|ps1|psm1|bat|cmd|fish|bats|awk|r|jl|hs|ml|fs|vb|clj[cs]?|"
        "groovy|gradle|kts|nim|nix|sol|mm?|cu|f90|s|asm|t|tcl|elm|astro|el|rake|bicep|rego)$");
    return path_is_code(file->path) || language_of_path(file->path) != NULL ||
           regex_finds(other, file->path) ||
           (file->mode == FILE_EXECUTABLE && strchr(path_name(file->path), '.') == NULL);
}

FileKind file_kind_of(const TreeFile *file)
{
    if (!tree_file_is_regular(file))
        return file->mode == FILE_LINK ? KIND_LINK : KIND_SUBMODULE;
    if (is_text_for_people(file->path))
        return KIND_PROSE;
    if (is_asset(file->path))
        return KIND_ASSET;
    return is_program(file) ? KIND_CODE : KIND_DATA;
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
