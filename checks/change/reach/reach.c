#include "checks/change/reach/internal.h"

#include "checks/change/reach/tool_settings.h"
#include "checks/project/path_kind.h"
#include "checks/project/symlinks.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { DEPTH_LIMIT = 64, ORIGIN_LIMIT = 60 };

static void reached_free(void *data)
{
    g_free(((Reached *)data)->what);
    g_free(data);
}

void reach_free(Reach *reach)
{
    g_tree_unref(reach->files);
    g_tree_unref(reach->visited);
    g_tree_unref(reach->workspace_tasks);
    g_free(reach);
}

bool reach_visit(const Caller *caller, const char *kind, const char *name)
{
    g_autofree char *key = g_strjoin("\n", kind, caller->dir, name, NULL);
    return caller->depth < DEPTH_LIMIT && string_map_add(caller->reach->visited, key);
}

static void put(const Caller *caller, const char *path, Reached reached)
{
    const Reached *known = g_tree_lookup(caller->reach->files, path);
    if (known == NULL || reached.how < known->how) {
        reached.what = g_strdup(reached.what);
        string_map_put(caller->reach->files, path, g_memdup2(&reached, sizeof reached));
    }
}

static char *describe(const Caller *caller, const char *what, const char *verb)
{
    g_autofree char *line = g_strndup(caller->origin, strcspn(caller->origin, "\n`"));
    g_autofree char *origin = text_clip(line, ORIGIN_LIMIT);
    return g_strdup_printf("%s that `%s` %s", what, origin, verb);
}

void reach_mark(const Caller *caller, const char *path, int how, const char *what, const char *verb)
{
    const CheckInput *input = caller->reach->input;
    g_autoptr(GTree) links = string_map_new(NULL);
    g_autofree char *real = symlinks_resolve(input->view, &input->change->base, path, links);
    g_autofree char *text = describe(caller, what, verb);
    FOR_EACH_NODE(link, links)
        put(caller, g_tree_node_key(link), (Reached){REACHED_SCRIPT, text});
    if (real != NULL)
        put(caller, real, (Reached){how, text});
}

void reach_mark_part(const Caller *caller, const char *path, const char *what, unsigned line)
{
    g_autofree char *text = describe(caller, what, "uses");
    put(caller, path, (Reached){REACHED_PART, text, line});
}

Blob *reach_read(const Caller *caller, const char *path)
{
    const CheckInput *input = caller->reach->input;
    return symlinks_read(input->view, &input->change->base, path, SETTINGS_SIZE_LIMIT, NULL);
}

const Reached *reach_lookup(const Reach *reach, const char *path)
{
    if (path == NULL)
        return NULL;
    const Reached *reached = g_tree_lookup(reach->files, path);
    for (g_autofree char *folder = g_strdup(path); reached == NULL && path_go_up(folder);) {
        const Reached *above = g_tree_lookup(reach->files, folder);
        reached = above != NULL && above->how == REACHED_FOLDER ? above : NULL;
    }
    return reached;
}

/* A command is a text, or a list of its words within a list of commands. */
static void follow_commands(const Caller *caller, const json_t *value)
{
    if (json_is_string(value))
        reach_follow_line(caller, json_string_value(value));
    FOR_EACH_STRING(key, STRINGS("cmd", "shell")) {
        if (json_object_get(value, key) != NULL)
            follow_commands(caller, json_object_get(value, key));
    }
    FOR_EACH_ITEM(command, value) {
        g_autoptr(GString) line = g_string_new(json_string_value(command));
        FOR_EACH_ITEM(word, command)
            g_string_append_printf(line, " %s", json_string_value(word) ?: "");
        reach_follow_line(caller, line->str);
    }
}

static void follow_tasks(const Caller *outer, const char *path, const ToolSettings *found)
{
    g_autoptr(Blob) text = reach_read(outer, path);
    g_autoptr(json_t) document = text != NULL ? settings_parse(text) : NULL;
    g_autoptr(json_t) tasks = settings_select(document, found->row->parts);
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(tasks, key, value) {
        bool is_script = g_str_has_prefix(key, "scripts/");
        g_autofree char *origin = g_strconcat(found->tool, " run ", path_name(key), NULL);
        Caller caller = *outer;
        caller.origin = is_script ? origin : found->tool;
        caller.is_lint = strstr(key, "lint") != NULL;
        if (is_script)
            reach_follow_package_script(&caller, path_name(path), path_name(key));
        else
            follow_commands(&caller, value);
    }
}

/* In any task runner's file, a task is its name and the lines indented below it. */
static void follow_task_blocks(const Caller *caller, const char *path)
{
    g_autoptr(Blob) text = reach_read(caller, path);
    FOR_EACH_MATCH(match,
                   REGEX("(*LF)" SETTINGS_BLOCK("(?:@|def |task[ (]:?)?" CHECK_TASK "[ :(]")),
                   text != NULL ? text->bytes : "") {
        g_autofree char *block = g_match_info_fetch(match, 0);
        reach_follow_mentions(caller, block);
    }
}

static void follow_usual_checks(Reach *reach, const char *dir, const char *path)
{
    Caller caller = {reach, path_name(path), dir};
    if (glob_match_name("*[Mm]akefile", path_name(path)))
        reach_follow_make_checks(&caller, path);
    for (const ToolSettings *found = tool_settings(); found->row != NULL; found++) {
        if (!settings_file_matches(found->row, path))
            continue;
        caller.origin = found->tool;
        if (strings_contain(STRINGS("just", "task", "rake", "nox"), found->tool))
            follow_task_blocks(&caller, path);
        if (found->row->role == SETTINGS_COMMANDS && found->row->parts != NULL)
            follow_tasks(&caller, path, found);
        else if (found->row->passages == NULL)
            reach_follow_settings(&caller, path);
    }
}

static GTree *folders_above_changes(const Change *change)
{
    GTree *folders = string_map_new(NULL);
    FOR_EACH(const ChangedFile, file, change->files) {
        FOR_EACH_STRING(path, STRINGS(file->path, file->before.path)) {
            g_autofree char *folder = g_strdup(path);
            while (path_go_up(folder) && string_map_add(folders, folder))
                continue;
        }
    }
    return folders;
}

static void follow_folders(Reach *reach)
{
    const CheckInput *input = reach->input;
    g_autoptr(GTree) folders = folders_above_changes(input->change);
    FOR_EACH_NODE(node, folders) {
        const char *dir = g_tree_node_key(node);
        g_autoptr(GPtrArray) files = tree_list_folder(input->view, &input->change->base, dir, NULL);
        FOR_EACH(const TreeFile, file, files) {
            if (tool_settings_may_be_in(file->path) && !path_is_fixture(file->path))
                follow_usual_checks(reach, dir, file->path);
        }
    }
    FOR_EACH_NODE(task, reach->workspace_tasks) {
        FOR_EACH_NODE(node, folders)
            reach_follow_package_script(
                &(Caller){reach, g_tree_node_value(task), g_tree_node_key(node)}, "package.json",
                g_tree_node_key(task));
    }
}

Reach *reach_find(const CheckInput *input)
{
    Reach *reach = g_new(Reach, 1);
    *reach =
        (Reach){input, string_map_new(reached_free), string_map_new(NULL), string_map_new(g_free)};
    FOR_EACH(const LintCommand, lint, input->policy->lint) {
        g_autofree char *dir = path_join(".", lint->dir);
        reach_follow_line(&(Caller){reach, lint->run, dir, .lint = lint, .is_lint = true},
                          lint->run);
    }
    FOR_EACH(const TestSuite, suite, input->policy->test) {
        g_autofree char *dir = path_join(".", suite->dir);
        reach_follow_line(&(Caller){reach, suite->run, dir, .suite = suite}, suite->run);
    }
    follow_folders(reach);
    return reach;
}
