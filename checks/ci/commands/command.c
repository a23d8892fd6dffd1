#include "checks/ci/commands/command.h"

#include "checks/ci/files/expression.h"
#include "gate/base/regex.h"

enum { PLAIN_LIMIT = 2 * KIB };

static void command_free(void *data)
{
    CiCommand *command = data;
    g_free(command->text);
    g_free(command->dir);
    g_free(command->via);
    g_free(command->bare);
    json_decref(command->env);
    g_free(command->tool);
    g_clear_pointer(&command->invocation, invocation_free);
    g_strfreev(command->packages);
    g_free(command);
}

GPtrArray *ci_commands_new(void)
{
    return g_ptr_array_new_with_free_func(command_free);
}

bool ci_text_is_plain(const char *text)
{
    return text != NULL && strlen(text) <= PLAIN_LIMIT && !ci_is_unknown(text) &&
           !regex_finds(REGEX("[^\\n -~]|\\{(files|tests|report)}"), text);
}
