#include "checks/lint/linters/invocation.h"

#include "checks/project/launchers.h"
#include "gate/base/regex.h"

static const Linter *linter_of(const SimpleCommand *command)
{
    /* `pnpm run eslint` is a script, which may do more than its name says. */
    if (text_equal(command_word(command, command_tool_name(command)), "run"))
        return NULL;
    FOR_EACH_LINTER(linter)
    {
        if (command_find_tool(command, linter->invocation) > 0)
            return linter;
    }
    return NULL;
}

const Linter *invocation_linter(const char *command)
{
    g_autoptr(CommandLine) line = command_line_parse(command);
    return line->is_simple ? linter_of(line->opening) : NULL;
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
    const SimpleCommand *command = line->opening;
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

char *invocation_with_options(const Linter *linter, const char *command, const char *options)
{
    g_autoptr(CommandLine) line = command_line_parse(command);
    int end = 0;
    g_ptr_array_unref(arguments_of(linter, line, &end));
    g_autofree char *pattern = g_strdup_printf("\\s(?:%s)(?=\\s|$)", linter->own_options);
    g_autoptr(GRegex) own = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *rest = regex_remove(own, command + end);
    return g_strdup_printf("%.*s%s%s%s", end, command, text_empty(options) ? "" : " ",
                           options ?: "", rest);
}

char *invocation_with_arguments(const Linter *linter, const char *command, const GPtrArray *words)
{
    g_autoptr(CommandLine) line = command_line_parse(command);
    int end = 0;
    g_ptr_array_unref(arguments_of(linter, line, &end));
    GString *out = g_string_new_len(command, end);
    FOR_EACH(const char, word, words) {
        g_autofree char *quoted = text_shell_word(word);
        g_string_append_printf(out, " %s", quoted);
    }
    return g_string_free(out, FALSE);
}

char *invocation_for_version(const Linter *linter, const char *command)
{
    g_autoptr(CommandLine) line = command_line_parse(command);
    int end = 0;
    g_ptr_array_unref(arguments_of(linter, line, &end));
    g_autofree char *words = g_strndup(command, end);
    if (end == 0 || regex_finds(REGEX("(?:@|==)v?\\d"), words))
        return NULL;
    g_autofree char *program =
        regex_remove(REGEX("\\s++(?:check|ci|lint|format|run|analy[sz]e|-b|--build)$"), words);
    return g_strconcat(program, " --version", NULL);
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

static char *name_in(const char *word)
{
    g_autofree char *name = regex_capture(REGEX("^(?:\\S*/)?([A-Za-z0-9][\\w-]*)"), word);
    return name != NULL ? g_ascii_strdown(name, -1) : NULL;
}

char *invocation_name(const char *command)
{
    g_autoptr(CommandLine) line = command_line_parse(command);
    /* What is given code and no file, as `python3 -c` is, goes by its own name. */
    for (size_t i = line->opening != NULL ? command_tool_name(line->opening) + 1 : 0; i-- > 0;) {
        char *name = i >= line->opening->program ? name_in(command_word(line->opening, i)) : NULL;
        if (name != NULL)
            return name;
    }
    g_autofree char *keyword = command_line_program(command);
    return name_in(keyword) ?: g_strdup("custom");
}
