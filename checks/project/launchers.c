#include "checks/project/launchers.h"

#include "gate/base/path.h"
#include "gate/base/regex.h"

/* No name of a tool has more words, and no real command more launchers and options before it. */
enum { NAME_WORDS = 6, LAUNCHER_WORDS = 64 };

/* Interpreters, and what any launcher is given: variables, and options with or without a value. The
 * package managers bring their own launchers. */
static const char launchers[] =
    WORDS("env|exec|node|(ba)?sh|python[\\d.]*|\\w+=\\S*|-[rWX] \\S+|"
          "--(require|import|loader|reporter|include|exclude|source|with|group|extra) \\S+|-\\S*");
static const char wrappers[] = WORDS("time|timeout|\\d\\S*|run|cross-env|xvfb-run|c8|nyc|coverage");

/* How many words from `index` on the pattern matches. */
static size_t match_words(const SimpleCommand *command, size_t index, const char *pattern)
{
    if (pattern == NULL)
        return 0;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = index; i < MIN(command->words->len, index + NAME_WORDS); i++) {
        const char *word = command_word(command, i);
        bool is_path = i == index && word[0] != '-' && strchr(word, '=') == NULL;
        g_autofree char *name = g_strdup(is_path ? path_name(word) : word);
        g_string_append_printf(text, "%s%s", i > index ? " " : "",
                               g_strdelimit(name, " \t\r\n", '_'));
    }
    g_auto(GStrv) match = regex_groups(regex_constant(pattern), text->str);
    size_t count = match != NULL;
    for (const char *at = match != NULL ? match[0] : ""; *at != '\0'; at++)
        count += *at == ' ';
    return count;
}

static size_t match_launcher(const SimpleCommand *command, size_t index)
{
    size_t count = match_words(command, index, launchers);
    FOR_EACH_MANAGER(manager)
        count = count ?: match_words(command, index, manager->launcher);
    return count;
}

size_t command_skip_starters(const SimpleCommand *command)
{
    size_t at = command->program;
    for (size_t skipped = 1; skipped > 0 && at < LAUNCHER_WORDS; at += skipped)
        skipped = match_launcher(command, at) ?: match_words(command, at, wrappers);
    return at;
}

size_t command_find_tool(const SimpleCommand *command, const char *words)
{
    for (size_t at = command->program, skipped = 1; skipped > 0 && at < LAUNCHER_WORDS;
         at += skipped) {
        size_t count = match_words(command, at, words);
        if (count > 0)
            return at + count;
        skipped = match_launcher(command, at) ?: match_words(command, at, wrappers);
    }
    return 0;
}

size_t command_tool_name(const SimpleCommand *command)
{
    size_t at = command->program;
    for (size_t skipped; at < LAUNCHER_WORDS && (skipped = match_launcher(command, at)) > 0;)
        at += skipped;
    return at;
}
