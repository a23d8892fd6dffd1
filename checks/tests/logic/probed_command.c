#include "checks/tests/logic/probed_command.h"

#include "checks/project/lint_commands.h"
#include "checks/tests/logic/logic_plan.h"

/* `stand_in` takes the place of the runner, which `part` follows. */
static void adapt(char **part, const char *stand_in)
{
    g_autoptr(GString) text = g_string_append(g_string_new(stand_in), *part);
    g_autoptr(CommandLine) line = command_line_parse(text->str);
    for (size_t i = line->commands->len; i-- > 0;) {
        const SimpleCommand *command = line->commands->pdata[i];
        if (command->start < strlen(stand_in) || !command_only_lints(command))
            continue;
        g_string_erase(text, (gssize)command->start, (gssize)(command->end - command->start));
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
