#include "checks/tests/runners/script.h"

#include "gate/base/regex.h"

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

bool argument_is_operand(Strings arguments, size_t index, const GRegex *takes_value)
{
    return arguments[index][0] != '-' &&
           (index == 0 || !regex_finds(takes_value, arguments[index - 1]));
}

bool argument_is_valued(Strings arguments, size_t index, Strings options)
{
    g_autofree char *name = g_strndup(arguments[index], strcspn(arguments[index], "="));
    return strings_contain(options, name) ||
           (index > 0 && strings_contain(options, arguments[index - 1]));
}

bool arguments_have(Strings arguments, ArgumentTest *picks)
{
    for (size_t i = 0; arguments[i] != NULL; i++) {
        if (picks(arguments, i))
            return true;
    }
    return false;
}

bool arguments_match(Strings arguments, const GRegex *pattern)
{
    FOR_EACH_STRING(argument, arguments) {
        if (regex_finds(pattern, argument))
            return true;
    }
    return false;
}

void script_add_program(GString *script, const char *program, const char *variable,
                        const char *value, char separator)
{
    g_autofree char *assignment = g_strconcat(variable, "=", NULL);
    g_autofree char *longer = g_strdup_printf("%s\"%s%c\"", assignment, value, separator);
    g_autoptr(GString) command = g_string_new(program);
    g_string_replace(command, assignment, longer, 0);
    g_string_append_printf(script, "export %s\"%s${%s:+%c$%s}\"\n%s", assignment, value, variable,
                           separator, variable, command->str);
}
