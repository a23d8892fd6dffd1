/* Follows calls of `make` into the Makefile, and sees whether the change alters them. */
#include "checks/change/reach/internal.h"

#include "checks/change/reach/make_edit.h"
#include "checks/project/symlinks.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

/* The changed paths among those that the run reads, or the links that lead there. */
static GTree *touched_files(const CheckInput *input, const MakeRun *run)
{
    g_autoptr(GTree) read = string_map_new(NULL);
    GTree *touched = string_map_new(NULL);
    FOR_EACH_NODE(node, run->files) {
        const char *path = g_tree_node_key(node);
        g_autofree char *real = symlinks_resolve(input->view, &input->change->base, path, read);
        string_map_add(read, real ?: path);
        FOR_EACH(const ChangedFile, file, strchr(path, '*') != NULL ? input->change->files : NULL) {
            if (glob_match_name(path, file->path))
                string_map_add(touched, file->path);
        }
    }
    FOR_EACH(const ChangedFile, file, input->change->files) {
        if (string_map_has(read, file->path) || string_map_has(read, file->before.path ?: ""))
            string_map_add(touched, file->path);
    }
    return touched;
}

static char *describe(const MakeStatement *statement)
{
    if (statement != NULL && statement->kind == MAKE_VARIABLE)
        return g_strdup_printf("The variable `%.60s`", statement->names);
    return g_strdup(statement != NULL && statement->kind == MAKE_RECIPE ? "A recipe"
                                                                        : "A part of the Makefile");
}

static void compare(const Caller *caller, const MakeCall *call, const MakeRun *on_base)
{
    const CheckInput *input = caller->reach->input;
    g_autoptr(GTree) touched = touched_files(input, on_base);
    if (g_tree_nnodes(touched) == 0)
        return;
    g_autoptr(MakeRun) before = make_run_read(input->view, &input->change->merge_base, call);
    g_autoptr(MakeRun) after = make_run_read(input->view, &input->change->head, call);
    MakeEdit edit = make_edit_find(before, after, input->change);
    if (!edit.differs)
        return;
    bool is_placed = edit.new != NULL &&string_map_has(touched, edit.new->path);
    g_autofree char *what = describe(edit.new ?: edit.old);
    reach_mark_part(caller,
                    is_placed ? edit.new->path : g_tree_node_key(g_tree_node_first(touched)), what,
                    is_placed ? edit.new->line : 0);
}

/* make does nothing for a target that is not phony once a file or a folder has its name. */
static void guard_goal_names(const Caller *caller, const MakeCall *call, const MakeRun *run)
{
    const CheckInput *input = caller->reach->input;
    FOR_EACH_STRING(goal, call->goals) {
        g_autofree char *path = path_join(call->dir, goal);
        g_autoptr(TreeFile) file = tree_find(input->view, &input->change->base, path, NULL);
        if (regex_finds(REGEX("^" CHECK_TASK "$"), goal) && string_map_has(run->targets, goal) &&
            !string_map_has(run->phony, goal) && file == NULL &&
            !tree_has_folder(input->view, &input->change->base, path))
            reach_mark(caller, path, REACHED_FOLDER, "A path",
                       "would take for its finished target");
    }
}

static void follow_call(const Caller *outer, const MakeCall *call)
{
    Caller caller = *outer;
    caller.dir = call->dir;
    caller.script = NULL;
    caller.depth++;
    g_autofree char *goals = g_strjoinv(" ", call->goals);
    g_autofree char *kind = g_strconcat("make ", call->file, NULL);
    if (!reach_visit(&caller, kind, goals))
        return;
    const CheckInput *input = caller.reach->input;
    g_autoptr(MakeRun) run = make_run_read(input->view, &input->change->base, call);
    compare(&caller, call, run);
    guard_goal_names(&caller, call, run);
    FOR_EACH(const char, command, run->commands)
        reach_follow_line(&caller, command);
}

void reach_follow_make(const Caller *caller, Strings arguments)
{
    g_autofree char *dir = g_strdup(caller->dir);
    g_autofree char *file = NULL;
    g_autoptr(GStrvBuilder) goals = g_strv_builder_new();
    for (Strings word = arguments; *word != NULL; word++) {
        g_auto(GStrv) option =
            regex_groups(REGEX("^(?|-[a-z]*?([Cf])|--(d)irectory|--(?:make)?(f)ile)=?(.*)"), *word);
        const char *value = option == NULL ? NULL : *option[2] || !word[1] ? option[2] : *++word;
        g_autofree char *folder = value != NULL ? path_join(dir, value) : NULL;
        if (option != NULL)
            text_set(option[1][0] == 'f' ? &file : &dir, option[1][0] == 'f' ? value : folder);
        else if (!regex_finds(REGEX("^-|=|^\\d+$|^\\{"), *word))
            g_strv_builder_add(goals, *word);
    }
    g_autofree char *path = file != NULL ? path_join(dir, file) : NULL;
    g_auto(GStrv) names = g_strv_builder_end(goals);
    follow_call(caller, &(MakeCall){dir, path, names});
}

void reach_follow_make_checks(const Caller *outer, const char *path)
{
    const CheckInput *input = outer->reach->input;
    bool is_usual = regex_finds(REGEX("^(GNUm|[Mm])akefile$"), path_name(path));
    MakeCall call = {outer->dir, is_usual ? NULL : path};
    g_autoptr(MakeRun) run = make_run_read(input->view, &input->change->base, &call);
    if (run->is_partial)
        reach_mark(outer, path, REACHED_SCRIPT, "A file", "reads");
    FOR_EACH_NODE(target, run->targets) {
        char *goal = g_tree_node_key(target);
        if (!regex_finds(REGEX("^" CHECK_TASK "$"), goal))
            continue;
        g_autofree char *origin = g_strconcat("make ", goal, NULL);
        call.goals = (char *[]){goal, NULL};
        follow_call(&(Caller){outer->reach, origin, .is_lint = strstr(goal, "lint") != NULL},
                    &call);
    }
}
