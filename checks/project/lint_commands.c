#include "checks/project/lint_commands.h"

#include "checks/project/launchers.h"
#include "gate/base/regex.h"

static const char linters[] =
    WORDS("eslint|(semi|ts-)?standard|xo|prettier|biome|oxlint|oxfmt|dprint|jshint|jscs|tslint|"
          "stylelint|markdownlint(-cli2)?|publint|knip|attw|tsd|dtslint|svelte-check|"
          "(next|ng|gts|deno) lint|flow check|"
          "ruff|flake8|mypy|bandit|black|isort|pylint|pyright|pycodestyle|pyflakes|"
          "go vet|gofmt|golangci-lint|staticcheck|cargo( \\+\\S+)? (fmt|clippy)|"
          "clang-(tidy|format)(-\\d+)?|cppcheck|shellcheck|actionlint|hadolint|"
          "rubocop|standardrb|phpstan|psalm|phpcs|php-cs-fixer|parallel-lint");
static const char tasks[] = WORDS("((npm|pnpm|yarn|bun|composer)( run(-script)?)?( -s| --silent)?|"
                                  "make) (\\w+[:-])?lint([:-]\\S+)?|make (fmt|format|typecheck)");

static bool has_word(const SimpleCommand *command, const GRegex *pattern)
{
    FOR_EACH(const ShellWord, word, command->words) {
        if (regex_finds(pattern, word->text))
            return true;
    }
    return false;
}

bool command_only_lints(const SimpleCommand *command)
{
    size_t after_task = command_find_tool(command, tasks);
    /* `make lint test` has a second goal. */
    if (after_task > 0)
        return !regex_finds(REGEX("^[^-]"), command_word(command, after_task));
    /* Without the flag, tsc builds what the tests run. */
    if (command_find_tool(command, WORDS("(vue-)?tsc")) > 0)
        return has_word(command, REGEX("(?i)^--noEmit$"));
    return command_find_tool(command, linters) > 0;
}
