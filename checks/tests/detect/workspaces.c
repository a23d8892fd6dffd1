#include "checks/tests/detect/workspaces.h"

#include "checks/project/launchers.h"
#include "checks/project/package_scripts.h"
#include "checks/project/settings.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/glob.h"
#include "gate/base/regex.h"

/* Each member has a tree of its own, so a build that they share is done once for each. */
enum { MEMBER_LIMIT = 100, MEMBERS_AFTER_BUILD = 6 };

#define SCRIPT "(?<script>[\\w][\\w:.-]*+)"

typedef struct {
    const char *program;             /* WORDS */
    const char *call;                /* its arguments, less those below */
    const char *fans_out;            /* an option that it needs for that, or NULL */
    const char *harmless;            /* options that change only order and output */
    const char *includes, *excludes; /* options whose value is a package's name or folder */
    const char *manager;             /* what runs the script in one package */
    const char *tasks;               /* the file that may give the script prerequisites */
} Tool;

static const Tool tools[] = {
    {WORDS("pnpm"), "^(recursive )?(run )?" SCRIPT "$",
     "(^| )(-r|--recursive|--filter|-F|recursive)\\b",
     "-r|--recursive|--parallel|--stream|--if-present|--no-bail|--no-sort|--aggregate-output|--"
     "silent|"
     "--sequential|--(workspace-concurrency|reporter)[= ]\\S+",
     "--filter|-F", .manager = "pnpm"},
    {WORDS("npm"), "^(run |run-script )?" SCRIPT "$", "(^| )(-ws?|--ws|--workspaces?)\\b",
     "-?-ws|--workspaces|--if-present|-s|--silent", "--workspace|-w", .manager = "npm"},
    {WORDS("yarn workspaces"), "^(foreach (run )?|run )" SCRIPT "$", NULL,
     "-[AWpvti]+|--(all|worktree|parallel|verbose|interlaced|topological(-dev)?)|(-j|--jobs)[= "
     "]\\S+",
     "--include", "--exclude", "yarn"},
    {WORDS("lerna run"), "^" SCRIPT "$", NULL,
     "--(stream|parallel|no-bail|no-sort|no-prefix)|--concurrency[= ]\\S+", "--scope", "--ignore",
     .tasks = "nx.json"},
    {WORDS("turbo"), "^(run )?" SCRIPT "$", NULL,
     "--(parallel|continue|force|no-cache|no-daemon)|--(concurrency|log-order|output-logs)[= ]\\S+",
     "--filter|-F", .tasks = "turbo.json"},
    {WORDS("nx run-many"), "^(-t|--targets?)[= ]" SCRIPT "$", NULL,
     "--all|--parallel(=\\S+)?|--skip-nx-cache", NULL, "--exclude", .tasks = "nx.json"},
};

typedef struct {
    const Tool *tool;
    char *script;
    GPtrArray *includes, *excludes;
} Call;

static void call_clear(Call *call)
{
    g_clear_pointer(&call->script, g_free);
    g_clear_pointer(&call->includes, g_ptr_array_unref);
    g_clear_pointer(&call->excludes, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

/* Takes such options out of `text`, and adds the values that follow them to `values`. */
static void take_options(char **text, const char *options, GPtrArray *values)
{
    if (options == NULL)
        return;
    g_autofree char *pattern =
        g_strdup_printf(" (?:%s)%s(?= |$)", options, values != NULL ? "[= ](?<value>\\S++)" : "");
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    FOR_EACH_MATCH(match, regex, values != NULL ? *text : "")
        g_ptr_array_add(values, g_match_info_fetch_named(match, "value"));
    g_autofree char *whole = *text;
    *text = regex_remove(regex, whole);
}

static bool read_call(Call *call, const Tool *tool, const SimpleCommand *command)
{
    size_t first = command_find_tool(command, tool->program);
    if (first == 0 ||
        !regex_finds(REGEX("^(p?npm|npx|yarn|lerna|turbo|nx)$"), command_word(command, 0)))
        return false;
    g_autofree char *text = g_strdup("");
    for (size_t i = first; i < command->words->len; i++) {
        g_autofree char *word = shell_unquote(command_word(command, i));
        text_setf(&text, "%s %s", text, word);
    }
    if (tool->fans_out != NULL && !pattern_finds(tool->fans_out, text))
        return false;
    *call = (Call){tool, NULL, paths_new(), paths_new()};
    take_options(&text, tool->harmless, NULL);
    take_options(&text, tool->includes, call->includes);
    take_options(&text, tool->excludes, call->excludes);
    g_autoptr(GMatchInfo) match = NULL;
    if (regex_match(regex_constant(tool->call), g_strchug(text), &match))
        call->script = g_match_info_fetch_named(match, "script");
    /* Other filters go by the graph of packages, or by history. */
    g_autofree char *filters = list_join(call->includes, "");
    return call->script != NULL && !regex_finds(REGEX("\\.\\.\\.|[][^{$,]"), filters);
}

static bool filter_matches(const char *filter, const char *name, const char *folder)
{
    g_autofree char *path = path_join(".", filter);
    g_autofree char *anchored = g_strconcat("/", path, NULL);
    /* pnpm lets a name go without its scope. */
    return glob_match_name(filter, name) || glob_match_name(filter, path_name(name)) ||
           glob_match_path(anchored, folder);
}

static bool is_chosen(const Call *call, const char *name, const char *folder)
{
    bool has_includes = false, is_included = false;
    FOR_EACH(const char, filter, call->includes) {
        if (*filter == '!' && filter_matches(filter + 1, name, folder))
            return false;
        has_includes |= *filter != '!';
        is_included |= filter_matches(filter, name, folder);
    }
    FOR_EACH(const char, filter, call->excludes) {
        if (filter_matches(filter, name, folder))
            return false;
    }
    return is_included || !has_includes;
}

static GStrv read_member_globs(const Project *project, const char *dir, const json_t *manifest)
{
    g_autofree char *text = project_read(project, dir, "pnpm-workspace.yaml");
    const Blob blob = blob_of_string("pnpm-workspace.yaml", text ?: "");
    g_autoptr(json_t) pnpm = settings_parse_yaml(&blob);
    const json_t *workspaces = json_object_get(manifest, "workspaces");
    if (pnpm != NULL || json_is_object(workspaces))
        return json_dup_strings(pnpm ?: workspaces, "packages");
    if (workspaces != NULL)
        return json_dup_strings(manifest, "workspaces");
    g_autofree char *lerna_text = project_read(project, dir, "lerna.json");
    g_autoptr(json_t) lerna = package_json_parse(lerna_text);
    return json_dup_strings(lerna, "packages");
}

static bool is_member(Strings globs, const char *manifest_path)
{
    bool is_listed = false;
    FOR_EACH_STRING(glob, globs) {
        g_autofree char *folder = path_join(".", glob + (*glob == '!'));
        g_autofree char *pattern = g_strconcat("/", folder, "/package.json", NULL);
        if (!glob_match_path(pattern, manifest_path))
            continue;
        if (*glob == '!')
            return false;
        is_listed = true;
    }
    return is_listed && strstr(manifest_path, "node_modules/") == NULL;
}

/* A task runner may build first, set variables, or have tasks that are no package's script. */
static bool adds_to_script(const Project *project, const char *dir, const Call *call)
{
    if (call->tool->tasks == NULL)
        return false;
    g_autofree char *top = path_join(dir, call->tool->tasks);
    FOR_EACH(const TreeFile, file, project->files) {
        if (path_below(dir, file->path) != NULL && !text_equal(file->path, top) &&
            strings_contain(STRINGS("project.json", "turbo.json", "turbo.jsonc"),
                            path_name(file->path)))
            return true;
    }
    g_autofree char *text = project_read(project, dir, call->tool->tasks);
    const Blob blob = blob_of_string(call->tool->tasks, text ?: "{}");
    g_autoptr(json_t) settings = settings_parse(&blob);
    FOR_EACH_STRING(key, STRINGS("tasks", "pipeline", "targetDefaults")) {
        FOR_EACH_MEMBER(name, task, json_object_get(settings, key)) {
            if (strstr(name, call->script) != NULL &&
                (json_array_size(json_object_get(task, "dependsOn")) > 0 ||
                 strchr(name, '#') != NULL))
                return true;
        }
    }
    return settings == NULL || json_object_get(settings, "plugins") != NULL ||
           json_object_get(settings, "extends") != NULL;
}

static void member_free(void *data)
{
    WorkspaceMember *member = data;
    g_free(member->dir);
    g_free(member->run);
    g_free(member);
}

static char *member_command(const Project *project, const char *dir, const Call *call,
                            const char *folder, const char *build)
{
    const char *manager = call->tool->manager
                              ?: package_is_plug_and_play(project, dir) ? "yarn"
                                                                        : "npm";
    g_autofree char *top = regex_replace(REGEX("[^/]++"), folder, "..");
    g_autofree char *first =
        *build != '\0' ? g_strdup_printf("(cd %s && %s) && ", top, build) : g_strdup("");
    return g_strdup_printf("%s%s %s%s", first, manager,
                           text_equal(call->script, "test") ? "" : "run ", call->script);
}

static GPtrArray *list_members(const Project *project, const char *dir, const json_t *manifest,
                               const Call *call, const char *build)
{
    g_auto(GStrv) globs = read_member_globs(project, dir, manifest);
    GPtrArray *members = g_ptr_array_new_with_free_func(member_free);
    FOR_EACH(const TreeFile, file, project->files) {
        const char *path = path_below(dir, file->path);
        if (path == NULL || !g_str_has_suffix(path, "/package.json") ||
            members->len > MEMBER_LIMIT || !is_member((Strings)globs, path))
            continue;
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *text = project_text(project->view, file);
        g_autoptr(json_t) own = package_json_parse(text);
        if ((own != NULL &&
             text_empty(json_get_text(json_object_get(own, "scripts"), call->script))) ||
            !is_chosen(call, json_get_text(own, "name") ?: "", folder))
            continue;
        const WorkspaceMember member = {path_join(dir, folder),
                                        member_command(project, dir, call, folder, build)};
        g_ptr_array_add(members, g_memdup2(&member, sizeof member));
    }
    return members;
}

/* What stands before the last command, if that only builds. */
static char *find_build(const CommandLine *line, const char *text)
{
    size_t end = 0;
    for (size_t i = 0; i + 1 < line->commands->len; i++) {
        const SimpleCommand *command = line->commands->pdata[i];
        if (!regex_finds_in(REGEX("build|compile|\\btsc\\b|generate|prepare|pretest"),
                            text + command->start, command->end - command->start))
            return NULL;
        end = command->end;
    }
    return g_strndup(text, end);
}

/* Some tools run the script of the top as well. */
static bool may_include_top(const json_t *manifest, const Call *call, const char *command)
{
    const char *own = json_get_text(json_object_get(manifest, "scripts"), call->script);
    return text_equal(call->tool->manager, "yarn") && own != NULL &&
           strstr(own, "workspaces") == NULL && strstr(command, "foreach") != NULL &&
           call->includes->len == 0;
}

GPtrArray *workspace_split(const Project *project, const char *dir, const char *command)
{
    g_autoptr(json_t) manifest = package_json_read(project, dir);
    g_autoptr(GPtrArray) linters = paths_new();
    g_autofree char *text = package_scripts_split(manifest, command, linters);
    g_autoptr(CommandLine) line = command_line_parse(text);
    g_autofree char *build = line->is_chain ? find_build(line, text) : NULL;
    for (size_t i = 0; build != NULL && i < G_N_ELEMENTS(tools); i++) {
        g_auto(Call) call = {0};
        if (!read_call(&call, &tools[i], line->commands->pdata[line->commands->len - 1]))
            continue;
        if (adds_to_script(project, dir, &call) || may_include_top(manifest, &call, text))
            return NULL;
        g_autoptr(GPtrArray) members = list_members(project, dir, manifest, &call, build);
        bool fits = members->len > 0 &&
                    members->len <= (*build != '\0' ? MEMBERS_AFTER_BUILD : MEMBER_LIMIT);
        return fits ? g_steal_pointer(&members) : NULL;
    }
    return NULL;
}

bool workspace_members_equal(const GPtrArray *one, const GPtrArray *other)
{
    for (size_t i = 0; i < MAX(list_length(one), list_length(other)); i++) {
        const WorkspaceMember *left = list_at(one, i), *right = list_at(other, i);
        if (left == NULL || right == NULL || !text_equal(left->dir, right->dir) ||
            !text_equal(left->run, right->run))
            return false;
    }
    return true;
}
