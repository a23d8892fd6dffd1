/* Tells the files that are part of a check from those that it checks. */
#include "checks/change/reach/internal.h"

#include "checks/project/managers/manager.h"
#include "checks/project/path_kind.h"
#include "checks/syntax/language.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

#define TOOL_PATH                                                                                  \
    "(?i)(^|/)(scripts?|tools?|tooling|hack|\\.?ci|dev|\\.github)/|"                               \
    "(^|[/"                                                                                        \
    "_.-])(run_?tests?|tests?|checks?|lint(er)?s?|ci|verify|validate|cov(erage)?|runner)[_.-]"
#define SETTINGS_NAME                                                                              \
    "(?i)conf|rc(\\.|$)|rules|lint|ignore|baseline|settings|suppress|exclu|skip|allow|"            \
    "\\.(ini|cfg|toml|neon|opts|args|env)$"
#define SETTINGS_OPTION                                                                            \
    "(?i)conf|rc(file)?=?$|rules|ignore-?(path|file|list)|exclude-from|baseline|settings|"         \
    "suppress|^--(require|import|loader|setup\\S*|reporter|plugin|ini|opts|env-file)=?$"
#define CHECKERS                                                                                   \
    "\\b(py\\.?test|unittest|tox|nox|jest|vitest|mocha|ctest|bats|prove|rspec|phpunit|mvnw?|"      \
    "gradlew?|make|npm|npx|yarn|pnpm|(go|cargo|dotnet|bun|deno) test|--test|\\w+\\.(ba)?sh)\\b"

/* The paths that a word may stand for. Where a variable starts it, that may be any usual folder. */
static GPtrArray *paths_of(const Caller *caller, const char *word)
{
    GPtrArray *paths = paths_new();
    g_autofree char *rest = regex_remove(REGEX("^.*(?:[)}`]|\\$\\w++)/"), word);
    if (text_empty(rest) || rest[0] == '/' || strpbrk(rest, "$`{\n") != NULL)
        return paths;
    g_ptr_array_add(paths, path_join(caller->dir, rest));
    if (!text_equal(rest, word)) {
        g_autofree char *own = g_path_get_dirname(caller->script ?: ".");
        g_ptr_array_add(paths, path_join(own, rest));
        g_ptr_array_add(paths, path_join(".", rest));
    }
    return paths;
}

static bool is_test(const Caller *caller, const char *path)
{
    return path_holds_tests(path) ||
           (caller->suite != NULL && glob_match_paths(caller->suite->files, path));
}

static bool has_report(const Caller *caller)
{
    const TestSuite *suite = caller->suite;
    return suite != NULL && (suite->format == TEST_FORMAT_TAP || test_suite_has_report(suite));
}

/* A test command also starts tests, whose edits show in their results, and the code under test. */
static bool is_part_of_check(const Caller *caller, const Blob *script, bool is_shell)
{
    if (caller->is_lint)
        return true;
    if (has_report(caller) && is_shell)
        return !caller->is_observed && pattern_finds_in_blob(CHECKERS, script);
    if (is_shell && !caller->is_observed)
        return true;
    return !is_test(caller, script->path) && !path_is_test_by_convention(path_name(script->path)) &&
           regex_finds(REGEX(TOOL_PATH), script->path) &&
           (!has_report(caller) || pattern_finds_in_blob(CHECKERS, script));
}

static void start_path(const Caller *outer, const char *path, bool by_shell);

/* Only what lies beside a tool is the tool's own; the top folder holds the product too. */
static void follow_imports(const Caller *caller, const Blob *script)
{
    g_autoptr(GTree) modules = string_map_new(NULL);
    regex_collect(REGEX("(?m)(?|^\\s*+(?:from|import) \\.?(\\w++)|['\"]\\./([\\w./-]++)['\"])"),
                  script->bytes, modules);
    FOR_EACH_NODE(module, modules) {
        FOR_EACH_STRING(ending, STRINGS("", strrchr(path_name(script->path), '.'))) {
            g_autofree char *name = g_strconcat(g_tree_node_key(module), ending, NULL);
            g_autofree char *path = path_resolve(script->path, name);
            if (path != NULL && strchr(script->path, '/') != NULL && path_is_code(path))
                start_path(caller, path, false);
        }
    }
}

static void start_path(const Caller *outer, const char *path, bool by_shell)
{
    g_autoptr(Blob) script = reach_read(outer, path);
    if (script == NULL)
        return;
    const Language *language = language_of_file(script);
    bool is_shell = language == &language_bash || (language == NULL && by_shell);
    bool is_named_program = by_shell && outer->depth == 0 && !has_report(outer);
    if (!is_named_program && !is_part_of_check(outer, script, is_shell))
        return;
    reach_mark(outer, path, REACHED_SCRIPT, "A script", "runs");
    Caller caller = *outer;
    caller.script = path;
    caller.depth++;
    caller.is_observed = !caller.is_lint && is_test(outer, path);
    if (!reach_visit(&caller, caller.is_lint ? "linter" : "script", path))
        return;
    if (is_shell) {
        reach_follow_line(&caller, script->bytes);
        return;
    }
    reach_follow_mentions(&caller, script->bytes);
    follow_imports(&caller, script);
}

void reach_start_file(const Caller *caller, const char *word, bool by_shell)
{
    g_autoptr(GPtrArray) paths = paths_of(caller, word);
    FOR_EACH(const char, path, paths)
        start_path(caller, path, by_shell);
}

void reach_follow_mentions(const Caller *caller, const char *text)
{
    g_autoptr(GTree) words = string_map_new(NULL);
    regex_collect(REGEX("(?<![\\w./-])/?([\\w-]*+[./][\\w./-]++)"), text, words);
    FOR_EACH_NODE(node, words) {
        const char *word = g_tree_node_key(node);
        if (regex_finds(REGEX("\\.(ba)?sh$|^\\./[^.]*$|" TOOL_PATH), word) && !path_is_prose(word))
            reach_start_file(caller, word, false);
    }
}

/* Only a tool's own part of these counts, and the table of settings knows which that is. */
static bool is_shared(const char *name)
{
    return manager_of_manifest(name) != NULL || managers_install_from(name) ||
           glob_match_path("{setup.cfg,tox.ini,*requirements*,*[Mm]akefile,CMakeLists.txt}", name);
}

static bool holds_settings(const Caller *caller, const char *path, const char *option)
{
    Strings subjects = caller->lint != NULL ? caller->lint->files : NULL;
    bool is_code = path_is_code(path) || language_of_path(path) != NULL;
    bool is_named_so = regex_finds(REGEX(SETTINGS_NAME), path_name(path));
    if (is_shared(path_name(path)) || (is_code && path_is_test_by_convention(path)))
        return false;
    if (regex_finds(REGEX("^@$|" SETTINGS_OPTION), option))
        return true;
    if (regex_finds(REGEX("^-[cfpr]$|^--(project|file)=?$"), option) &&
        !glob_match_paths(subjects, path))
        return is_named_so || (!is_code && option[1] != 'r' && option[1] != 'f');
    if (is_code || path_is_prose(path) || path_is_fixture(path))
        return false;
    return subjects != NULL ? !glob_match_paths(subjects, path) : is_named_so;
}

void reach_name_file(const Caller *caller, const char *word, const char *option)
{
    g_autoptr(GPtrArray) paths = paths_of(caller, word);
    bool may_be_folder = regex_finds(REGEX("^--(config|rules|rulesdir)=?$"), option);
    FOR_EACH(const char, path, paths) {
        if (text_equal(path, ".") || !holds_settings(caller, path, option))
            continue;
        reach_mark(caller, path, may_be_folder ? REACHED_FOLDER : REACHED_SETTINGS,
                   "A file with settings", "reads");
        reach_follow_settings(caller, path);
    }
}

static void name_extended(const Caller *caller, const char *settings, const char *name)
{
    FOR_EACH_STRING(ending, STRINGS("", ".json", ".js", ".cjs", ".mjs", ".ts")) {
        g_autofree char *whole = g_strconcat(name, ending, NULL);
        g_autofree char *path = path_resolve(settings, whole);
        g_autoptr(Blob) text = path != NULL ? reach_read(caller, path) : NULL;
        if (text == NULL || is_shared(path_name(path)) || path_is_test_by_convention(path) ||
            (path_is_code(path) && regex_finds(REGEX("(^|/)(src|lib|app)/"), path)))
            continue;
        reach_mark(caller, path, REACHED_SETTINGS, "A file with settings", "reads");
        reach_follow_settings(caller, path);
    }
}

void reach_follow_settings(const Caller *outer, const char *path)
{
    Caller caller = *outer;
    caller.depth++;
    g_autoptr(Blob) text = reach_visit(&caller, "settings", path) ? reach_read(outer, path) : NULL;
    g_autoptr(GTree) lists = string_map_new(NULL);
    regex_collect(
        REGEX("(?|\\b(?:extends?|inherit_from|includes|preset|plugins)[\"']?[ \\t]*+[:=][ \\t]*+"
              "(\\[[^\\]]*+|(?:\\s*\\n[ \\t]*+-.*+)++|.*+)|"
              "\\b(?:from|require|import)[ (]*+['\"](\\.[^'\"]++))"),
        text != NULL ? text->bytes : "", lists);
    g_autoptr(GTree) names = string_map_new(NULL);
    FOR_EACH_NODE(list, lists)
        regex_collect(REGEX("([\\w.][\\w./-]*+)"), g_tree_node_key(list), names);
    FOR_EACH_NODE(name, names)
        name_extended(&caller, path, g_tree_node_key(name));
}
