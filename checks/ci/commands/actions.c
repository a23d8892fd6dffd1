/* What a step that uses an action is for. */
#include "checks/ci/commands/walk.h"
#include "checks/ci/files/document.h"
#include "gate/base/regex.h"

/* The first row that matches OWNER/NAME, in lower case, decides. */
static const struct {
    CiKind kind;
    const char *pattern;
} kinds[] = {
    {CI_GATE, "^[^/]+/gate$"},
    {CI_CHECKOUT, "^actions/checkout$"},
    {CI_CACHE, "^actions/cache(/|$)|/rust-cache$|ccache"},
    {CI_INSTALL, "/(composer-install|npm-install|composer)$"},
    {CI_TOOLCHAIN, "^(?!docker/|github/)[^.].*/(setup-[\\w-]+|action-setup|(rust-)?toolchain|"
                   "install-poetry|bats-action|[a-z]+-setup-(vanilla|go|python|node))$"},
    {CI_SCAN, "dependency-review|gitleaks|trufflehog|osv-scanner|govulncheck|audit"},
    {CI_PLUMBING, "/(up|down)load-artifact|codecov|coveralls|/alls-green$|harden-runner|"
                  "upload-sarif|test-report|test-result|paths-filter|changed-files|/labeler$|"
                  "cancel-workflow|skip-duplicate|codeql-action/(init|autobuild)"},
};

/* Actions that only type a command, with the inputs that follow it. */
static const struct {
    const char *action, *command, *inputs[2];
} wrappers[] = {
    {"actions-rs/cargo", "cargo", {"command", "args"}},
    {"actions-rs/clippy-check", "cargo clippy", {"args"}},
    {"pre-commit/action", "pre-commit run", {"extra_args"}},
    {"j178/prek-action", "pre-commit run", {"extra_args"}},
    {"astral-sh/ruff-action", "ruff", {"args"}},
    {"chartboost/ruff-action", "ruff", {"args"}},
    {"gradle/gradle-build-action", "./gradlew", {"arguments"}},
};

static bool walk_wrapper(const CiWalk *walk, const char *action, const json_t *with)
{
    for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
        if (!text_equal(wrappers[i].action, action))
            continue;
        g_autofree char *line = g_strjoin(
            " ", wrappers[i].command, ci_text(json_object_get(with, wrappers[i].inputs[0])) ?: "",
            ci_text(json_object_get(with, wrappers[i].inputs[1] ?: "")), NULL);
        bool lacks_verb = text_equal(g_strstrip(g_strdelimit(line, "\n", ' ')), "ruff");
        ci_walk_script(walk, lacks_verb ? "ruff check" : line, NULL);
        return true;
    }
    return false;
}

/* A linter's action is named after it: `psf/black`, `ludeeus/action-shellcheck`. */
static const Linter *linter_of_action(const char *action)
{
    g_autofree char *name = regex_remove(REGEX("^.*/((gh-)?actions?-)?|-(gh-)?actions?$"), action);
    return linter_find(name);
}

void ci_walk_action(const CiWalk *walk, const char *uses, const json_t *with)
{
    g_autofree char *written = regex_remove(REGEX("^https?://[^/]++/|@.*"), uses);
    g_autofree char *action = g_ascii_strdown(written, -1);
    if (walk_wrapper(walk, action, with))
        return;
    const Linter *linter = linter_of_action(action);
    CiKind kind = linter != NULL ? CI_LINT : CI_OTHER;
    for (size_t i = 0; kind == CI_OTHER && i < G_N_ELEMENTS(kinds); i++)
        kind = pattern_finds(kinds[i].pattern, action) ? kinds[i].kind : CI_OTHER;
    CiCommand *command = ci_walk_add(walk, kind, written, linter != NULL ? linter->name : written);
    command->linter = linter;
    if (ci_command_checks(command))
        command->obstacle = "it is an action, which gate cannot run in its sandbox";
}
