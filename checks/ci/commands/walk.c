#include "checks/ci/commands/walk.h"

#include "checks/ci/files/expression.h"
#include "checks/ci/files/variables.h"
#include "gate/base/regex.h"

/* What reading a command costs, beside its bytes. */
enum { COMMAND_COST = 512 };
/* For one job. */
enum { COMMAND_LIMIT = 1000 };

CiCommand *ci_walk_add(const CiWalk *walk, CiKind kind, const char *text, const char *tool)
{
    CiCommand *command = g_new(CiCommand, 1);
    *command = (CiCommand){walk->job,
                           walk->step,
                           kind,
                           g_strdup(text),
                           g_strdup(walk->dir),
                           g_strdup(walk->via),
                           json_copy(walk->env),
                           g_strdup(tool ?: text),
                           .bare = g_strdup(text),
                           .obstacle = walk->obstacle};
    *walk->budget -= (long)(COMMAND_COST + json_object_size(walk->env));
    if (command->obstacle == NULL && (strpbrk(text, "$`") != NULL || strchr(walk->dir, '$')))
        command->obstacle = "it uses a secret, or a value that only a run has";
    if (command->obstacle == NULL && !(ci_text_is_plain(text) && ci_text_is_plain(walk->dir)))
        command->obstacle = "it has characters that gate does not copy";
    g_ptr_array_add(walk->commands, command);
    return command;
}

GStrv ci_option_values(const SimpleCommand *command, size_t first, Strings names)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (size_t i = first; i < command->words->len; i++) {
        g_autofree char *word = shell_unquote(command_word(command, i));
        g_auto(GStrv) parts = regex_groups(REGEX("^(--[\\w-]++|-\\w)=?(.*)"), word);
        if (text_equal(word, "--"))
            break;
        if (parts == NULL || !strings_contain(names, parts[1]))
            continue;
        g_autofree char *value =
            text_empty(parts[2]) ? shell_unquote(command_word(command, ++i) ?: "") : NULL;
        g_auto(GStrv) items = g_strsplit(value ?: parts[2], ",", -1);
        g_strv_builder_addv(values, (const char **)items);
    }
    return g_strv_builder_end(values);
}

static void set_variable(json_t *env, const char *assignment, bool is_certain)
{
    g_auto(GStrv) parts = regex_groups(REGEX("(?s)^(\\w++)=(.*)"), assignment);
    if (parts == NULL)
        return;
    g_autofree char *value = ci_expand_variables(parts[2] ?: "", env, false);
    json_put_text(env, parts[1], is_certain && strchr(value, '`') == NULL ? value : CI_UNKNOWN);
}

/* Takes `A=b`, `export A=b` and `echo A=b >>$GITHUB_ENV`. */
static bool take_variables(json_t *env, const char *text, const char *rest, bool is_certain)
{
    g_autofree char *assignment =
        regex_finds(REGEX("^ *+>> *+\"?\\$\\{?GITHUB_ENV"), rest)
            ? regex_capture(REGEX("(?s)^echo +(.+)"), text)
            : regex_capture(REGEX("^(?:export +)?(\\w++=(?:\"[^\"]*+\"|'[^']*+'|\\$\\(.*\\)|"
                                  "[^\\s\"'])*+)\\z"),
                            text);
    g_autofree char *plain = assignment != NULL ? shell_unquote(assignment) : NULL;
    set_variable(env, plain, is_certain);
    return plain != NULL;
}

/* Takes the variables before a program, and gives the place of the program. */
static size_t take_leading_variables(json_t *env, const char *text)
{
    g_autoptr(CommandLine) line = command_line_parse(text);
    const SimpleCommand *command = line->opening;
    for (size_t i = 0; command != NULL && i < command->program; i++) {
        g_autofree char *assignment = shell_unquote(command_word(command, i));
        set_variable(env, assignment, true);
    }
    return command != NULL ? ((ShellWord *)command->words->pdata[command->program])->start : 0;
}

static char *folder_after(const char *dir, const char *target)
{
    g_autofree char *plain = shell_unquote(target ?: "~");
    g_autofree char *inside = regex_capture(REGEX("^\\$\\{?(?:GITHUB_WORKSPACE|CI_PROJECT_DIR)}?"
                                                  "/?(.*)"),
                                            plain);
    if (inside != NULL)
        return path_join(".", inside);
    g_autofree char *from = g_strconcat(dir, "/file", NULL);
    bool is_known = strchr(dir, '$') == NULL && !regex_finds(REGEX("^[/~-]|[$`*]"), plain);
    g_autofree char *file = g_strconcat(plain, "/file", NULL);
    g_autofree char *path = is_known ? path_resolve(from, file) : NULL;
    return path != NULL ? g_path_get_dirname(path) : g_strdup(CI_UNKNOWN);
}

static bool is_being_followed(const CiWalk *walk, const char *text)
{
    for (const CiWalk *outer = walk; outer != NULL; outer = outer->caller) {
        if (text_equal(outer->task, text) && text_equal(outer->caller->dir, walk->dir))
            return true;
    }
    return false;
}

static void walk_command(const CiWalk *walk, const char *written)
{
    static CiTaskReader *const readers[] = {
        ci_walk_tox,       ci_walk_nox,        ci_walk_pre_commit,      ci_walk_package_script,
        ci_walk_make,      ci_walk_shell_file, ci_walk_composer_script, ci_walk_rake,
        ci_walk_workspace,
    };
    g_autofree char *joined = regex_replace(REGEX(" *+\\\\\\r?\\n\\s*+"), written, " ");
    g_autofree char *filled = ci_expand_variables(joined, walk->env, true);
    g_autoptr(json_t) env = json_copy(walk->env);
    const char *text = filled + take_leading_variables(env, filled);
    g_autoptr(CommandLine) line = command_line_parse(text);
    CiWalk inner = *walk;
    inner.env = env;
    inner.task = text;
    inner.caller = walk;
    inner.depth++;
    *walk->budget -= COMMAND_COST;
    if (line->opening == NULL || is_being_followed(walk, text)) {
        ci_walk_add(walk, CI_OTHER, text, NULL);
        return;
    }
    const ShellWord *task = list_at(line->opening->words, command_skip_starters(line->opening));
    inner.via = walk->via
                    ?: regex_finds(REGEX("^(pnpm|yarn) "), text) || task == NULL
                       ? text
                       : text + task->start;
    for (size_t i = 0; walk->depth < CI_NESTING_LIMIT && i < G_N_ELEMENTS(readers); i++) {
        if (readers[i](&inner, line->opening, text))
            return;
    }
    inner.via = walk->via;
    ci_walk_classify(&inner, line->opening, text);
}

/* The text between two commands, without its comments. */
static char *gap_between(const char *script, const SimpleCommand *before,
                         const SimpleCommand *after)
{
    size_t start = before != NULL ? before->end : 0;
    size_t end = after != NULL ? after->start : strlen(script);
    g_autofree char *gap = g_strndup(script + start, MAX(start, end) - start);
    return regex_remove(REGEX("#.*+|\\\\\\r?\\n|2>&1"), gap);
}

static int count_openings(const char *gap)
{
    int count = 0;
    FOR_EACH_MATCH(match, REGEX("\\b(?:(if|case|for|while|until)|fi|esac|done)\\b"), gap)
        count += g_match_info_get_match_count(match) > 1 ? 1 : -1;
    return count;
}

static const char *find_obstacle(const SimpleCommand *command, int nesting, const char *before,
                                 const char *after)
{
    if (nesting > 0 || command->may_repeat || regex_finds(REGEX("\\|\\||!"), before))
        return "it stands in a condition or a loop";
    if (strchr(before, '|') != NULL || regex_finds(REGEX("^ *+(\\|(?! *tee\\b)|<|&(?!&))"), after))
        return "it is part of a longer shell command";
    return NULL;
}

void ci_walk_script(const CiWalk *outer, const char *script, char **final_dir)
{
    *outer->budget -= (long)strlen(script);
    g_autoptr(CommandLine) line = command_line_parse(*outer->budget > 0 ? script : "");
    if (line->has_errors || *outer->budget <= 0) {
        g_autofree char *start = regex_capture(REGEX("(?m)^[ \\t]*+([^#\\s].{0,80})"), script);
        ci_walk_add(outer, CI_OTHER, start ?: "", NULL)->obstacle = "gate cannot read its script";
        return;
    }
    g_autofree char *dir = g_strdup(outer->dir);
    int nesting = 0;
    for (size_t i = 0; i < line->commands->len; i++) {
        if (*outer->budget <= 0 || outer->commands->len >= COMMAND_LIMIT) {
            ci_walk_add(outer, CI_OTHER, "further commands", NULL)->obstacle =
                "there are more than gate reads";
            break;
        }
        const SimpleCommand *command = line->commands->pdata[i];
        g_autofree char *before = gap_between(script, list_at(line->commands, i - 1), command);
        g_autofree char *after = gap_between(script, command, list_at(line->commands, i + 1));
        g_autofree char *text = g_strndup(script + command->start, command->end - command->start);
        nesting += count_openings(before);
        if (i > 0 && !command->in_other_folder)
            text_set(&dir, outer->dir);
        CiWalk walk = *outer;
        walk.dir = dir;
        walk.obstacle = outer->obstacle ?: find_obstacle(command, nesting, before, after);
        const char *program = command_word(command, command->program);
        if (strings_contain(STRINGS("cd", "pushd"), program)) {
            g_autofree char *next = folder_after(dir, command_word(command, command->program + 1));
            text_set(&dir, next);
        } else if (regex_finds(REGEX("^ *+\\|\\| *+\\z"), after) &&
                   regex_finds(REGEX("^ *+\\|\\| *+(true|:)(?!\\S)"), script + command->end)) {
            ci_walk_add(&walk, CI_PLUMBING, text, NULL);
        } else if (!take_variables(walk.env, text, script + command->end, nesting == 0) &&
                   program != NULL) {
            walk_command(&walk, text);
        }
    }
    if (final_dir != NULL)
        text_set(final_dir, dir);
}
