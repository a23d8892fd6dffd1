#include "checks/project/package_scripts.h"

#include "checks/project/command_line.h"
#include "checks/project/managers/manager.h"

enum { NESTING_LIMIT = 4, EXPANSION_LIMIT = 64 };

json_t *package_json_parse(const char *text)
{
    /* As in npm, the last of two equal keys counts. */
    return text != NULL ? json_loads(text, 0, NULL) : NULL;
}

json_t *package_json_read(const Project *project, const char *dir)
{
    g_autofree char *text = project_read(project, dir, "package.json");
    return package_json_parse(text);
}

static size_t skip_word(const SimpleCommand *command, size_t index, Strings words)
{
    return index + strings_contain(words, command_word(command, index));
}

/* The script that a command calls, or NULL. Sets `arguments` to where those for the script start.
 */
static const char *called_script(const SimpleCommand *command, size_t *arguments)
{
    bool runs_scripts = false;
    FOR_EACH_MANAGER(manager)
        runs_scripts |= manager->runs_scripts &&
                        text_equal(manager->programs[0], command_word(command, command->program));
    Strings silent = STRINGS("-s", "--silent");
    size_t name = skip_word(
        command, skip_word(command, command->program + 1, STRINGS("run", "run-script")), silent);
    const ShellWord *next = list_at(command->words, skip_word(command, name + 1, silent));
    *arguments = next != NULL ? next->end : command->end;
    /* After a `cd`, the script is another package's. */
    bool is_call =
        runs_scripts && !command->follows_cd && (next == NULL || text_equal(next->text, "--"));
    return is_call ? command_word(command, name) : NULL;
}

static bool expand_call(GString *out, const char *line, const SimpleCommand *command,
                        const json_t *scripts)
{
    size_t arguments = 0;
    const char *name = called_script(command, &arguments);
    const char *script = name != NULL ? json_get_text(scripts, name) : NULL;
    /* The hooks stay calls. Their names go into the line, so they must need no quotes. */
    if (text_empty(script) || g_str_has_prefix(name, "pre") || g_str_has_prefix(name, "post") ||
        strpbrk(name, "'\"\\$`") != NULL)
        return false;
    const char *variables = line + command->start;
    int length =
        (int)(((const ShellWord *)command->words->pdata[command->program])->start - command->start);
    g_autofree char *pre = g_strconcat("pre", name, NULL);
    g_autofree char *post = g_strconcat("post", name, NULL);
    if (!text_empty(json_get_text(scripts, pre)))
        g_string_append_printf(out, "%.*snpm run %s && ", length, variables, pre);
    g_string_append_printf(out, "%.*s%s%.*s", length, variables, script,
                           (int)(command->end - arguments), line + arguments);
    if (!text_empty(json_get_text(scripts, post)))
        g_string_append_printf(out, " && npm run %s", post);
    return true;
}

char *package_scripts_expand(const json_t *manifest, const char *line)
{
    char *expanded = g_strdup(line);
    const json_t *scripts = json_object_get(manifest, "scripts");
    unsigned calls = 0;
    size_t copied = scripts != NULL;
    for (int nesting = 0; nesting < NESTING_LIMIT && copied > 0; nesting++) {
        g_autoptr(CommandLine) parsed = command_line_parse(expanded);
        g_autoptr(GString) out = g_string_new(NULL);
        copied = 0;
        FOR_EACH(const SimpleCommand, command, parsed->commands) {
            g_autoptr(GString) script = g_string_new(NULL);
            if (calls == EXPANSION_LIMIT || !expand_call(script, expanded, command, scripts))
                continue;
            g_string_append_printf(out, "%.*s%s", (int)(command->start - copied), expanded + copied,
                                   script->str);
            copied = command->end;
            calls++;
        }
        if (g_string_append(out, expanded + copied)->len >= PROJECT_FILE_LIMIT)
            break;
        text_set(&expanded, out->str);
    }
    return expanded;
}
