#include "checks/tests/runners/script.h"

void script_add_word(GString *script, const char *word)
{
    g_autofree char *quoted = text_shell_word(word);
    g_string_append_printf(script, " %s", quoted);
}

void script_add_words(GString *script, Strings words)
{
    FOR_EACH_STRING(word, words)
        script_add_word(script, word);
}

void script_add_path(GString *script, const char *path)
{
    g_autofree char *safe = g_strconcat(path[0] == '-' ? "./" : "", path, NULL);
    script_add_word(script, safe);
}

void script_add_choice(GString *script, const char *prefix, Strings choices, const char *suffix)
{
    bool several = g_strv_length((GStrv)choices) > 1;
    g_autoptr(GString) pattern = g_string_new(prefix);
    g_string_append(pattern, several ? "(" : "");
    for (Strings choice = choices; *choice != NULL; choice++) {
        g_autofree char *escaped = g_regex_escape_string(*choice, -1);
        g_string_append_printf(pattern, "%s%s", choice == choices ? "" : "|", escaped);
    }
    g_string_append_printf(pattern, "%s%s", several ? ")" : "", suffix);
    script_add_word(script, pattern->str);
}

void script_add_arguments(GString *script, const Invocation *invocation, ArgumentTest *drops)
{
    Strings arguments = (Strings)invocation->arguments;
    for (size_t i = 0; arguments[i] != NULL; i++) {
        if (drops == NULL || !drops(arguments, i))
            g_string_append_printf(script, " %s", arguments[i]);
    }
}
