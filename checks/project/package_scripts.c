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
        runs_scripts && !command->in_other_folder && (next == NULL || text_equal(next->text, "--"));
    return is_call ? command_word(command, name) : NULL;
}

/* npm gives a script a shell of its own. */
static void put_in_subshell(GString *script, const char *line)
{
    g_string_prepend(script, strstr(line, "set -") != NULL ? "( set +eu; " : "( ");
    g_string_append(script, strchr(script->str, '#') != NULL ? "\n)" : " )");
}

/* What a command of `line` runs if it calls a script, or NULL. */
static GString *expand_call(const CommandLine *parsed, const char *line,
                            const SimpleCommand *command, const json_t *scripts)
{
    size_t arguments = 0;
    const char *name = called_script(command, &arguments);
    const char *script = name != NULL ? json_get_text(scripts, name) : NULL;
    /* The hooks stay calls. Their names go into the line, so they must need no quotes. */
    if (text_empty(script) || g_str_has_prefix(name, "pre") || g_str_has_prefix(name, "post") ||
        strpbrk(name, "'\"\\$`") != NULL)
        return NULL;
    const ShellWord *program = command->words->pdata[command->program];
    g_autofree char *variables = g_strndup(line + command->start, program->start - command->start);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s%s%.*s", variables, script, (int)(command->end - arguments),
                    line + arguments);
    g_autoptr(CommandLine) body = command_line_parse(out->str);

    g_autofree char *pre = g_strconcat(variables, "npm run pre", name, " && ", NULL);
    g_autofree char *pre_name = g_strconcat("pre", name, NULL);
    g_autofree char *post_name = g_strconcat("post", name, NULL);
    bool has_pre = !text_empty(json_get_text(scripts, pre_name));
    bool has_post = !text_empty(json_get_text(scripts, post_name));
    if (!body->is_chain && (has_pre || has_post || !parsed->is_simple))
        put_in_subshell(out, line);
    g_string_prepend(out, has_pre ? pre : "");
    if (has_post)
        g_string_append_printf(out, " && npm run %s", post_name);
    if (!parsed->is_chain && (has_pre || has_post || (body->is_chain && !body->is_simple)))
        put_in_subshell(out, line);
    return out;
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
            g_autoptr(GString) script =
                calls < EXPANSION_LIMIT ? expand_call(parsed, expanded, command, scripts) : NULL;
            if (script == NULL)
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
