#include "checks/lint/linters/invocation.h"

#include "checks/project/launchers.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

static const Linter *linter_of(const SimpleCommand *command)
{
    for (const Linter *linter = linters; linter->name != NULL; linter++) {
        if (command_find_tool(command, linter->invocation) > 0)
            return linter;
    }
    return NULL;
}

const Linter *invocation_linter(const char *command)
{
    g_autoptr(CommandLine) line = command_line_parse(command);
    return line->is_simple ? linter_of(line->commands->pdata[0]) : NULL;
}

bool invocation_chains_linter(const char *command)
{
    g_autoptr(CommandLine) line = command_line_parse(command);
    FOR_EACH(const SimpleCommand, link, line->commands) {
        if (regex_finds(REGEX("^[\\s\\\\]*+&&"), command + link->end) && linter_of(link) != NULL)
            return true;
    }
    return false;
}

/* The words of the line's first command that follow the linter's own, which end at `*end`. */
static GPtrArray *arguments_of(const Linter *linter, const CommandLine *line, int *end)
{
    const SimpleCommand *command = list_at(line->commands, 0);
    size_t first = command != NULL ? command_find_tool(command, linter->invocation) : 0;
    *end = first > 0 ? (int)((const ShellWord *)command->words->pdata[first - 1])->end : 0;
    GPtrArray *words = g_ptr_array_new();
    for (size_t i = first; first > 0 && i < command->words->len; i++)
        g_ptr_array_add(words, command->words->pdata[i]);
    return words;
}

GStrv invocation_arguments(const Linter *linter, const char *command)
{
    g_autoptr(CommandLine) line = command_line_parse(command);
    int end = 0;
    g_autoptr(GPtrArray) words = arguments_of(linter, line, &end);
    if (strpbrk(command + end, "$`") != NULL)
        return NULL;
    GStrv plain = g_new0(char *, words->len + 1);
    for (size_t i = 0; i < words->len; i++)
        plain[i] = shell_unquote(((const ShellWord *)words->pdata[i])->text);
    return plain;
}

char *invocation_with_options(const Linter *linter, const char *command)
{
    g_autoptr(CommandLine) line = command_line_parse(command);
    int end = 0;
    g_ptr_array_unref(arguments_of(linter, line, &end));
    g_autofree char *pattern = g_strdup_printf("\\s(?:%s)(?=\\s|$)", linter->own_options);
    g_autoptr(GRegex) own = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *rest = regex_remove(own, command + end);
    return g_strdup_printf("%.*s%s%s%s", end, command, text_empty(linter->options) ? "" : " ",
                           linter->options, rest);
}

char *invocation_with_files(const Linter *linter, const char *command)
{
    g_autoptr(CommandLine) line = command_line_parse(command);
    int end = 0;
    g_autoptr(GPtrArray) words = arguments_of(linter, line, &end);
    /* What follows `--` is for the compiler. */
    FOR_EACH(const ShellWord, word, words) {
        if (text_equal(word->text, "--"))
            break;
        end = (int)word->end;
    }
    return g_strstrip(g_strdup_printf("%.*s {files}%s", end, command, command + end));
}

char *invocation_name(const char *command)
{
    g_autoptr(CommandLine) line = command_line_parse(command);
    const SimpleCommand *first = list_at(line->commands, 0);
    /* A line that starts with a keyword, such as `if`, is named after that. */
    const char *word = first == NULL || first->words->len == 0 || first->start > strspn(command, " \t\r\n")
        ? command : path_name(command_word(first, command_tool_name(first)) ?: command_word(first, first->program) ?: "");
    g_autofree char *name = regex_capture(REGEX("^\\s*+([A-Za-z0-9][\\w-]*)"), word);
    return g_ascii_strdown(name ?: "custom", -1);
}
