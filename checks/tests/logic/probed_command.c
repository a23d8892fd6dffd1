#include "checks/tests/logic/probed_command.h"

#include "checks/lint/linters/invocation.h"
#include "checks/tests/logic/logic_plan.h"
#include "gate/base/regex.h"

static bool only_checks_text(const SimpleCommand *command, const char *text)
{
    const Linter *linter = invocation_linter(text);
    if (linter != NULL)
        return !text_equal(linter->name, "tsc") || strstr(text, "--noEmit") != NULL;
    size_t tool = command_skip_starters(command);
    return regex_finds(REGEX("(^|/)((semi|ts-)?standard|xo|prettier|biome|oxlint|jshint|tslint|"
                             "black|isort|pylint|pyright|gofmt|golangci-lint)$"),
                       command_word(command, tool)) ||
           regex_finds(REGEX("^((npm|pnpm|yarn|bun)( run)?|make|cargo) (lint|fmt|format|prettier|"
                             "typecheck)\\b"),
                       text);
}

/* `stand_in` takes the place of the runner, which `part` follows. */
static void adapt(char **part, const char *stand_in)
{
    g_autoptr(GString) text = g_string_append(g_string_new(stand_in), *part);
    g_autoptr(CommandLine) line = command_line_parse(text->str);
    for (size_t i = line->commands->len; i-- > 0;) {
        const SimpleCommand *command = line->commands->pdata[i];
        g_autofree char *own = g_strndup(text->str + command->start, command->end - command->start);
        if (command->start < strlen(stand_in) || !only_checks_text(command, own))
            continue;
        g_string_erase(text, (gssize)command->start, (gssize)strlen(own));
        g_string_insert(text, (gssize)command->start, "true");
    }
    g_string_replace(text, "NODE_OPTIONS=", "NODE_OPTIONS=" PRELOAD_OPTION, 0);
    text_set(part, text->str + strlen(stand_in));
}

void probed_command_adapt(Invocation *invocation)
{
    adapt(&invocation->before, "");
    adapt(&invocation->after, "true ");
}
