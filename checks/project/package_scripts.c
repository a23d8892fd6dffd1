#include "checks/project/package_scripts.h"

#include "checks/project/lint_commands.h"
#include "checks/project/managers/manager.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/glob.h"
#include "gate/base/regex.h"

enum { NESTING_LIMIT = 4, EXPANSION_LIMIT = 64 };

typedef struct {
    const json_t *scripts;
    GPtrArray *linters; /* NULL if they stay in the line */
    unsigned calls;
} Expansion;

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

bool package_is_plug_and_play(const Project *project, const char *dir)
{
    g_autofree char *folder = g_strdup(dir);
    while (!project_has_any(project, folder, STRINGS("yarn.lock")) && path_go_up(folder))
        continue;
    g_autofree char *lockfile = project_read(project, folder, "yarn.lock");
    g_autofree char *settings = project_read(project, folder, ".yarnrc.yml");
    return regex_finds(REGEX("(?m)^__metadata:"), lockfile) &&
           !regex_finds(REGEX("(?m)^nodeLinker *: *[\"']?(node-modules|pnpm)"), settings);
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

typedef bool CommandTest(const SimpleCommand *command);

/* Takes out the commands whose failure ends the line, and adds them to `taken`, which may be NULL.
 */
static void take_out(GString *text, CommandTest *picks, GPtrArray *taken)
{
    g_autoptr(CommandLine) line = command_line_parse(text->str);
    unsigned first = list_length(taken);
    for (size_t i = line->has_errors ? 0 : MIN(line->commands->len, EXPANSION_LIMIT); i-- > 0;) {
        const SimpleCommand *command = line->commands->pdata[i];
        if (command->in_other_folder || command->may_repeat || !picks(command))
            continue;
        size_t from = i > 0 ? ((SimpleCommand *)line->commands->pdata[i - 1])->end : 0;
        g_autofree char *gap = g_strndup(text->str + from, command->start - from);
        g_autofree char *before = regex_capture(REGEX("( *+&&\\s*+|(?:^|[;(\\n]) *+)\\z"), gap);
        g_auto(GStrv) after =
            regex_groups(REGEX("^( *+\\| *+snazzy)?(?:( *+&&\\s*+)|\\s*+(?=\\)|\\z))"),
                         text->str + command->end);
        if (before == NULL || after == NULL)
            continue;
        if (taken != NULL)
            g_ptr_array_insert(
                taken, (int)first,
                g_strndup(text->str + command->start, command->end - command->start));
        bool is_last = *after[2] == '\0';
        bool is_joined = strchr(before, '&') != NULL;
        size_t start = command->start - (is_last && is_joined ? strlen(before) : 0);
        size_t end = command->end + strlen(after[1]) + strlen(after[2]);
        g_string_erase(text, (gssize)start, (gssize)(end - start));
        g_string_insert(text, (gssize)start, is_last && !is_joined ? "true" : "");
    }
}

static bool has_linter(Expansion *expansion, const char *script)
{
    if (expansion->linters == NULL || script == NULL || expansion->calls++ >= EXPANSION_LIMIT)
        return false;
    g_autoptr(CommandLine) line = command_line_parse(script);
    FOR_EACH(const SimpleCommand, command, line->commands) {
        size_t arguments = 0;
        const char *name = called_script(command, &arguments);
        if (command_only_lints(command) ||
            (name != NULL && has_linter(expansion, json_get_text(expansion->scripts, name))))
            return true;
    }
    return false;
}

/* A hook stays a call, unless a linter has to come out of it. NULL if there is none. */
static char *hook_of(Expansion *expansion, const char *when, const char *name, const char *line)
{
    g_autofree char *hook = g_strconcat(when, name, NULL);
    const char *script = json_get_text(expansion->scripts, hook);
    if (text_empty(script))
        return NULL;
    if (!has_linter(expansion, script))
        return g_strconcat("npm run ", hook, NULL);
    GString *rest = g_string_new(script);
    take_out(rest, command_only_lints, expansion->linters);
    g_autoptr(CommandLine) body = command_line_parse(rest->str);
    if (!body->is_chain)
        put_in_subshell(rest, line);
    return g_string_free(rest, false);
}

/* Names go into the line, so they must need no quotes. */
static bool can_be_called(const char *name)
{
    return strpbrk(name, "'\"\\$`") == NULL;
}

static bool add_calls(GString *out, const json_t *scripts, const char *pattern)
{
    size_t length = out->len;
    g_autofree char *glob = g_strdelimit(g_strconcat("/", pattern, NULL), ":", '/');
    FOR_EACH_MEMBER(name, script, scripts) {
        g_autofree char *path = g_strdelimit(g_strdup(name), ":", '/');
        g_autofree char *parent = g_path_get_dirname(path);
        bool is_deeper = strstr(glob, "**") == NULL && strchr(path, '/') != NULL &&
                         glob_match_path(glob, parent);
        if (glob_match_path(glob, path) && !is_deeper && regex_finds(REGEX("^[\\w:.-]+\\z"), name))
            g_string_append_printf(out, "%snpm run %s", out->len > 0 ? " && " : "", name);
    }
    return out->len > length;
}

/* `run-s lint test:*` as the calls that it makes, or NULL. */
static GString *expand_list(const SimpleCommand *command, const json_t *scripts)
{
    if (!regex_finds(REGEX("^(run-[sp]|npm-run-all)$"), command_word(command, 0)) ||
        command->in_other_folder || command->words->len > EXPANSION_LIMIT)
        return NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 1; i < command->words->len; i++) {
        g_autofree char *word = shell_unquote(command_word(command, i));
        if (!regex_finds(REGEX("^(-[spln]+|--(serial|sequential|parallel|silent|print-\\w+))$"),
                         word) &&
            !add_calls(out, scripts, word))
            return NULL;
    }
    return out->len > 0 ? g_steal_pointer(&out) : NULL;
}

/* What a command of `line` runs if it calls a script, or NULL. */
static GString *expand_call(Expansion *expansion, const CommandLine *parsed, const char *line,
                            const SimpleCommand *command)
{
    size_t arguments = 0;
    const char *name = called_script(command, &arguments);
    const char *script = name != NULL ? json_get_text(expansion->scripts, name) : NULL;
    if (text_empty(script) || !can_be_called(name) ||
        (regex_finds(REGEX("^(pre|post)"), name) && !has_linter(expansion, script)))
        return NULL;
    const ShellWord *program = command->words->pdata[command->program];
    g_autofree char *variables = g_strndup(line + command->start, program->start - command->start);
    g_autoptr(CommandLine) own = command_line_parse(script);
    g_autoptr(GString) list = own->is_simple ? expand_list(own->opening, expansion->scripts) : NULL;
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s%s%.*s", variables, list != NULL ? list->str : script,
                    (int)(command->end - arguments), line + arguments);
    if (expansion->linters != NULL)
        take_out(out, command_only_lints, expansion->linters);
    g_autoptr(CommandLine) body = command_line_parse(out->str);

    g_autofree char *pre = hook_of(expansion, "pre", name, line);
    g_autofree char *post = hook_of(expansion, "post", name, line);
    bool has_hook = pre != NULL || post != NULL;
    if (!body->is_chain && (has_hook || !parsed->is_simple))
        put_in_subshell(out, line);
    if (pre != NULL) {
        g_autofree char *start = g_strconcat(*pre != '(' ? variables : "", pre, " && ", NULL);
        g_string_prepend(out, start);
    }
    if (post != NULL)
        g_string_append_printf(out, " && %s", post);
    if (!parsed->is_chain && (has_hook || (body->is_chain && !body->is_simple)))
        put_in_subshell(out, line);
    return out;
}

static char *expand(Expansion *expansion, const char *line)
{
    char *expanded = g_strdup(line);
    size_t copied = expansion->scripts != NULL;
    for (int nesting = 0; nesting < NESTING_LIMIT && copied > 0; nesting++) {
        g_autoptr(CommandLine) parsed = command_line_parse(expanded);
        g_autoptr(GString) out = g_string_new(NULL);
        copied = 0;
        FOR_EACH(const SimpleCommand, command, parsed->commands) {
            g_autoptr(GString) script = expansion->calls < EXPANSION_LIMIT
                                            ? expand_call(expansion, parsed, expanded, command)
                                            : NULL;
            if (script == NULL)
                continue;
            g_string_append_printf(out, "%.*s%s", (int)(command->start - copied), expanded + copied,
                                   script->str);
            copied = command->end;
            expansion->calls++;
        }
        if (g_string_append(out, expanded + copied)->len >= PROJECT_FILE_LIMIT)
            break;
        text_set(&expanded, out->str);
    }
    return expanded;
}

char *package_scripts_expand(const json_t *manifest, const char *line)
{
    return expand(&(Expansion){json_object_get(manifest, "scripts")}, line);
}

static bool is_true(const SimpleCommand *command)
{
    return text_equal(command_word(command, command->program), "true");
}

/* `npm run lint` as the tools that it starts. */
static void add_tools(GPtrArray *linters, Expansion *expansion, const char *command)
{
    g_autofree char *text = expand(expansion, command);
    g_autoptr(CommandLine) line = command_line_parse(text);
    if (!line->is_chain) {
        g_ptr_array_add(linters, g_strdup(command));
        return;
    }
    FOR_EACH(const SimpleCommand, tool, line->commands)
        g_ptr_array_add(linters, g_strndup(text + tool->start, tool->end - tool->start));
}

char *package_scripts_split(const json_t *manifest, const char *line, GPtrArray *linters)
{
    const json_t *scripts = json_object_get(manifest, "scripts");
    g_autoptr(GPtrArray) taken = paths_new();
    g_autofree char *expanded = expand(&(Expansion){scripts, taken}, line);
    GString *rest = g_string_new(expanded);
    if (taken->len > 0)
        take_out(rest, is_true, NULL);
    Expansion plain = {scripts};
    FOR_EACH(const char, command, taken)
        add_tools(linters, &plain, command);
    return g_string_free(rest, false);
}
