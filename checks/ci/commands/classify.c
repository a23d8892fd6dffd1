/* What a single command is for. Runners and linters are known from their own tables. */
#include "checks/ci/commands/walk.h"
#include "checks/lint/linters/invocation.h"
#include "checks/project/lint_commands.h"
#include "gate/base/regex.h"

#define OPTIONS "(?: -\\S+)*"
#define MAVEN "mvnw?\\b.*"

/* The first row that matches decides. A command is matched from its program's name on. */
static const struct {
    CiKind kind;
    const char *pattern;
} kinds[] = {
    {CI_GATE, WORDS("gate (run|scan|post|merge)")},
    {CI_PLUMBING,
     WORDS("echo|printf|ls|cat|pwd|env|printenv|which|whoami|uname|nproc|set|shopt|true|:|sleep|"
           "date|df|free|head|tail|tee|popd|exit|source \\S*activate|\\. \\S*activate|"
           "\\S+ (--version|version)$|(python\\S*|pip3?|cargo) "
           "-V$|(node|npm|ruby|php|yarn|java|mvnw?) (-v|-version)$|"
           "rustc -\\w*V\\w*$|go (env|tool cover)|git "
           "(config|log|status|fetch|rev-parse|show|checkout|branch)|"
           "(pip3?|uv pip|npm|poetry|pipenv) (list|graph|freeze|ls|show|config|cache)|composer "
           "(config|show)|"
           "(coverage "
           ")?(report|xml|html|lcov|json|combine|erase)(?!.*--fail-under)|codecov|coveralls|"
           "apt(-get)?" OPTIONS " (update|clean)|chmod \\+x \\S*(gradlew|mvnw)")},
    {CI_SYSTEM, WORDS("apt(-get)?" OPTIONS " install")},
    {CI_TOOLCHAIN, WORDS("rustup|corepack|uv python|npm (i|install) (-g|--global) "
                         "(npm|pnpm|yarn|corepack)\\S*$|gem (install bundler|update --system)")},
    {CI_INSTALL,
     WORDS("(npm|pnpm|bun)" OPTIONS " (ci|i|install|clean-install)(?!.* (-g|--global|--location))"
           "( -\\S+| (dev|optional))*$|"
           "yarn( install)?" OPTIONS "$|yarn install|(uv )?pip[3x]?" OPTIONS " install|"
           "uv (sync|venv|tool install)|venv|virtualenv|(poetry|pdm|pipenv) (install|sync)|"
           "go (mod download|get" OPTIONS " \\./\\.\\.\\.)|cargo (fetch|generate-lockfile)$|"
           "bundle( install| config|$)|composer" OPTIONS " (install|update)|" MAVEN
           " dependency:(go-offline|resolve)")},
    {CI_SCAN, WORDS("(npm|pnpm|yarn|cargo|composer|bundle) audit|pip-audit|bundler?-audit|"
                    "govulncheck|osv-scanner|gitleaks|trufflehog")},
    {CI_PREPARE, WORDS("(cp|mv|mkdir|touch)(?: (?![/~]|\\.\\.)[\\w./-]+)+$|"
                       "manage\\.py (collectstatic|compile\\w+)")},
    {CI_COMPILE, WORDS("autoreconf|autogen\\.sh|configure|"
                       "bootstrap(\\.sh)?|cmake|ninja|make(?: -\\S+| \\d+| all| \\w+=\\S*)*$|"
                       "meson (setup|compile)|cargo (build|check)|go build|" MAVEN
                       " (compile|test-compile|-DskipTests\\S*)|gradlew?\\b.* assemble")},
};

static const char utilities[] = WORDS(
    "curl|wget|tar|unzip|sed|awk|tr|cut|sort|xargs|find|rm|ln|cp|mv|mkdir|chmod|chown|brew|"
    "sysctl|swapoff|systemctl|service|add-apt-repository|dpkg|apk|dnf|yum|source|\\.|"
    "git (?!diff)\\S+|\\S+( -\\S+)* (install|uninstall|i|add|remove|require|get|update|link)");

/* They start a runner, and run no test. */
static const char no_tests[] = " (--no-run|--collect-only|--co|-DskipTests(=true)?|--list|"
                               "-Dmaven\\.test\\.skip(=true)?|-run[= ]['\"]?\\^\\$['\"]?)( |$)";

static char *from_program(const SimpleCommand *command, size_t first)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = first; i < command->words->len; i++) {
        const char *word = command_word(command, i);
        g_string_append_printf(text, i > first ? " %s" : "%s", i > first ? word : path_name(word));
    }
    return regex_remove(REGEX("^sudo(?: -\\w+| \\w+=\\S*)*+ "), text->str);
}

static CiKind kind_of(const SimpleCommand *command)
{
    g_autofree char *whole = from_program(command, command->program);
    g_autofree char *started = from_program(command, command_skip_starters(command));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        bool is_launcher = g_str_has_prefix(whole, "env ");
        if ((!is_launcher && pattern_finds(kinds[i].pattern, whole)) ||
            pattern_finds(kinds[i].pattern, started))
            return kinds[i].kind;
    }
    return CI_OTHER;
}

/* The packages that an install command names, and not those of a file or a folder. */
static GStrv named_packages(const SimpleCommand *command)
{
    g_autoptr(GStrvBuilder) packages = g_strv_builder_new();
    bool is_open = false, takes_names = false;
    for (size_t i = command->program; i < command->words->len; i++) {
        g_autofree char *word = shell_unquote(command_word(command, i));
        bool is_value = regex_finds(REGEX("^(-[rcefito]|--(requirement|constraint|editable|group|"
                                          "python|extra|target|\\S*(index-url|binary|strategy)))$"),
                                    command_word(command, i - 1));
        if (is_open && !is_value &&
            regex_finds(REGEX("^[A-Za-z][\\w.+-]*+(\\[[\\w,-]++])?( ?[<>=!~][<>=!~\\w.*, ]*+)?\\z"),
                        word))
            g_strv_builder_add(packages, word);
        takes_names |= regex_finds(REGEX("(^|/)(apt(-get)?|pip[3x]?|tool)$"), word);
        is_open |= takes_names && text_equal(word, "install");
    }
    return g_strv_builder_end(packages);
}

CiCommand *ci_walk_add_suite(const CiWalk *walk, const char *text)
{
    g_autoptr(Invocation) invocation =
        invocation_resolve(&(TestSuite){.run = text}, walk->project, walk->dir);
    if (invocation->runner->words == NULL || pattern_finds(no_tests, text))
        return NULL;
    FOR_EACH(const char, linter, invocation->linters)
        ci_walk_script(walk, linter, NULL);
    CiCommand *command = ci_walk_add(walk, CI_TEST, text, invocation->runner->name);
    command->invocation = g_steal_pointer(&invocation);
    return command;
}

/* "manage.py makemigrations", "cargo doc". */
static char *name_of(const SimpleCommand *command, const char *text)
{
    g_autofree char *started = from_program(command, command_skip_starters(command));
    return regex_capture(REGEX("^([A-Za-z][\\w.+-]*+(?: [a-z][\\w:-]*+(?!\\S))?)"), started)
               ?: g_strdup(text);
}

void ci_walk_classify(const CiWalk *walk, const SimpleCommand *command, const char *text)
{
    CiKind kind = kind_of(command);
    if ((kind == CI_OTHER || kind == CI_COMPILE) && ci_walk_add_suite(walk, text) != NULL)
        return;
    const Linter *linter = kind == CI_OTHER ? invocation_linter(text) : NULL;
    if (kind == CI_OTHER && (linter != NULL || command_only_lints(command)))
        kind = strstr(text, " --exit-zero") != NULL ? CI_PLUMBING : CI_LINT;
    /* What a Makefile's functions print looks like a command. */
    if (kind == CI_OTHER && walk->obstacle != NULL && !regex_finds(REGEX("^[\\w./$\"]"), text))
        kind = CI_PLUMBING;
    g_autofree char *name = name_of(command, text);
    CiCommand *added = ci_walk_add(walk, kind, text, linter != NULL ? linter->name : name);
    added->linter = linter;
    g_free(added->bare);
    g_autofree char *started = from_program(command, command_skip_starters(command));
    added->bare = regex_remove(REGEX(" -j ?(\\d++|\"?\\$\\(\\w++\\)\"?)?(?!\\S)"), started);
    g_autofree char *whole = from_program(command, command->program);
    added->is_utility = pattern_finds(utilities, whole) || pattern_finds(utilities, added->bare);
    if (kind == CI_SYSTEM || kind == CI_INSTALL)
        added->packages = named_packages(command);
}
