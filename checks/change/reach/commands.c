/* Finds the programs that a shell command starts, and the files that it hands them. */
#include "checks/change/reach/internal.h"

#include "checks/project/launchers.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

/* In which the commands of one script are looked for, as it is not known which `cd` holds. */
enum { FOLDER_LIMIT = 8 };

#define SHELLS "(ba|da|k|z)?sh|source|\\."

static const struct {
    const char *program;
    Strings files;
} task_runners[] = {
    {"just", STRINGS("justfile", "Justfile", ".justfile")},
    {"task", STRINGS("Taskfile.yml", "Taskfile.yaml", "taskfile.yml")},
    {"rake", STRINGS("Rakefile")},
    {"nox", STRINGS("noxfile.py")},
    {"invoke", STRINGS("tasks.py")},
    {"inv", STRINGS("tasks.py")},
    {"doit", STRINGS("dodo.py")},
    {"gulp", STRINGS("gulpfile.js", "gulpfile.mjs", "gulpfile.ts")},
    {"grunt", STRINGS("Gruntfile.js")},
    {"pre-commit", STRINGS(".pre-commit-config.yaml")},
};

static void follow_task_runner(const Caller *caller, const char *program)
{
    for (size_t i = 0; i < G_N_ELEMENTS(task_runners); i++) {
        FOR_EACH_STRING(name, text_equal(program, task_runners[i].program) ? task_runners[i].files
                                                                           : NULL) {
            g_autofree char *path = path_join(caller->dir, name);
            /* Its own row knows that a hook's new version is no edit. */
            if (!text_equal(program, "pre-commit"))
                reach_mark(caller, path, REACHED_SETTINGS, "A file of tasks", "runs");
            g_autoptr(Blob) text = reach_read(caller, path);
            if (text != NULL)
                reach_follow_mentions(caller, text->bytes);
        }
    }
}

/* The index of the word that is started in the end, behind launchers and interpreters. */
static size_t find_started(const SimpleCommand *command)
{
    const GRegex *starter =
        REGEX("(^|/)(" SHELLS "|ruby|perl|php|lua|pwsh|Rscript|tsx|ts-node|deno|xargs|sudo|nice|"
              "command|pipefail|!)$|^\"?\\$\\{?\\w+(:-\\S+)?}?\"?$");
    SimpleCommand rest = *command;
    for (;; rest.program++) {
        rest.program = command_skip_starters(&rest);
        if (!regex_finds(starter, command_word(&rest, rest.program)))
            return rest.program;
    }
}

static void start_module(const Caller *caller, const char *name)
{
    g_autofree char *folder = g_strdelimit(g_strdup(name), ".", '/');
    FOR_EACH_STRING(ending, STRINGS(".py", "/__main__.py")) {
        g_autofree char *path = g_strconcat(folder, ending, NULL);
        reach_start_file(caller, path, false);
        /* Python looks here first, so a new file of an installed tool's name takes its place. */
        g_autofree char *own = path_join(caller->dir, path);
        g_autoptr(Blob) present = reach_read(caller, own);
        if (present == NULL && strchr(name, '.') == NULL)
            reach_mark(caller, own, REACHED_SCRIPT, "A module", "would run");
    }
}

static void name_arguments(const Caller *caller, Strings words, size_t started)
{
    for (size_t i = 0; words[i] != NULL; i++) {
        g_auto(GStrv) parts = regex_groups(REGEX("^(@|[\\w.-]++=)(.+)"), words[i]);
        if (parts != NULL)
            reach_name_file(caller, parts[2], parts[1]);
        else if (i != started && words[i][0] != '-')
            reach_name_file(caller, words[i],
                            i > 0 && words[i - 1][0] == '-' ? words[i - 1] : NULL);
    }
}

static void follow_command(const Caller *caller, const SimpleCommand *command, Strings words)
{
    size_t started = find_started(command);
    bool by_shell = false;
    for (size_t i = command->program; i < started && words[i] != NULL; i++) {
        by_shell |= regex_finds(REGEX("^(" SHELLS ")$"), path_name(words[i]));
        if (words[i][0] != '-' && (i == command->program || words[i - 1][0] != '-'))
            reach_start_file(caller, words[i], false);
        reach_follow_package_call(caller, words + i);
    }
    name_arguments(caller, words, started);
    if (started >= command->words->len)
        return;
    const char *program = path_name(words[started]);
    if (started > 0 && text_equal(words[started - 1], "-m"))
        start_module(caller, words[started]);
    else if (started > command->program || strchr(words[started], '/') != NULL)
        reach_start_file(caller, words[started], by_shell || started == command->program);
    if (regex_finds(REGEX("^g?make$"), program))
        reach_follow_make(caller, words + started + 1);
    reach_follow_package_call(caller, words + started);
    follow_task_runner(caller, program);
}

static GStrv plain_words(const SimpleCommand *command)
{
    GStrv words = g_new0(char *, command->words->len + 1);
    for (size_t i = 0; i < command->words->len; i++)
        words[i] = shell_unquote(command_word(command, i));
    return words;
}

static void note_folder(GPtrArray *folders, const Caller *caller, Strings words)
{
    if (!strings_contain(STRINGS("cd", "pushd"), words[0]) || words[1] == NULL ||
        folders->len >= FOLDER_LIMIT)
        return;
    g_autofree char *own = g_path_get_dirname(caller->script ?: ".");
    g_autofree char *rest = regex_remove(REGEX("^.*(?:[)}]|\\$\\w++)"), words[1]);
    const char *last = folders->pdata[folders->len - 1];
    g_ptr_array_add(folders, path_join(text_equal(rest, words[1]) ? last : own, rest));
    g_ptr_array_add(folders, path_join(caller->dir, rest));
}

static void follow_parsed(const Caller *outer, const char *text)
{
    g_autoptr(CommandLine) line = command_line_parse(text);
    g_autoptr(GPtrArray) folders = paths_new();
    g_ptr_array_add(folders, g_strdup(outer->dir));
    FOR_EACH(const SimpleCommand, command, line->commands) {
        g_auto(GStrv) words = plain_words(command);
        Caller caller = *outer;
        caller.is_observed |= caller.depth > 0 && regex_finds(REGEX("^ *+\\| *+(grep|diff|cmp)\\b"),
                                                              text + command->end);
        for (guint i = 0; i < (command->in_other_folder ? folders->len : 1); i++) {
            caller.dir = folders->pdata[i];
            follow_command(&caller, command, (Strings)words);
        }
        note_folder(folders, outer, (Strings)words + command->program);
    }
    if (line->has_errors)
        reach_follow_mentions(outer, text);
}

/* What is substituted or assigned, or is quoted for `sh -c` or `eval`, is no command of the line.
 */
static void follow_inner(const Caller *outer, const char *text)
{
    Caller caller = *outer;
    FOR_EACH_MATCH(match, REGEX("(?s)(?:sh\\s++-\\w*c|\\beval)\\s++(['\"])(.*?)\\1"), text) {
        g_autofree char *inner = g_match_info_fetch(match, 2);
        reach_follow_line(&caller, inner);
    }
    FOR_EACH_MATCH(match,
                   REGEX("(?:[(`]\\s*+(?:cat\\s|<)|\\bxargs\\b[^|;&\\n<]*+<|\\bdone\\s*+<|"
                         "\\bcat\\s(?=[^|;&\\n]*+\\|\\s*+xargs))\\s*+\"?([\\w./-]++)"),
                   text) {
        g_autofree char *list = g_match_info_fetch(match, 1);
        reach_name_file(&caller, list, "@");
    }
    FOR_EACH_MATCH(match, REGEX("\\b\\w++=\"?([^\\s\"']+\\.(?:ba)?sh)\\b"), text) {
        g_autofree char *script = g_match_info_fetch(match, 1);
        reach_start_file(&caller, script, true);
    }
    caller.is_observed |= caller.depth > 0;
    FOR_EACH_MATCH(match, REGEX("(?|[$<](\\((?:[^()]++|(?1))*+\\))|`([^`]*+)`)"), text) {
        g_autofree char *inner = g_match_info_fetch(match, 1);
        reach_follow_line(&caller, inner);
    }
}

void reach_follow_line(const Caller *caller, const char *text)
{
    g_autofree char *kind = g_strdup_printf("line %d%d %p %s", caller->is_lint, caller->is_observed,
                                            (void *)caller->lint, caller->script ?: "");
    if (!reach_visit(caller, kind, text))
        return;
    follow_parsed(caller, text);
    follow_inner(caller, text);
}
