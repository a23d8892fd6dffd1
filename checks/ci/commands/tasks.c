/* The commands behind make, the scripts of package.json and composer.json, Rake, shell
 * scripts and pre-commit. */
#include "checks/ci/commands/walk.h"
#include "checks/ci/files/document.h"
#include "checks/lint/linters/invocation.h"
#include "checks/lint/plan/hooks.h"
#include "checks/project/make/makefile.h"
#include "checks/project/package_scripts.h"
#include "checks/tests/detect/workspaces.h"
#include "gate/base/regex.h"

#define QUIET "(?: (?:-s|--silent|--if-present))*+"

/* Walks a task's script, which has variables of its own. */
static void walk_task(const CiWalk *outer, const char *script, const char *obstacle)
{
    g_autoptr(json_t) env = json_copy(outer->env);
    CiWalk walk = *outer;
    walk.env = env;
    walk.obstacle = outer->obstacle ?: obstacle;
    ci_walk_script(&walk, script, NULL);
}

/* Forgets what was found from `first` on, unless it has a runner or a linter. */
static bool keep_if_known(const CiWalk *walk, size_t first)
{
    for (size_t i = first; i < walk->commands->len; i++) {
        const CiCommand *command = walk->commands->pdata[i];
        if (command->kind == CI_TEST || command->kind == CI_LINT || command->kind == CI_INSTALL)
            return true;
    }
    g_ptr_array_set_size(walk->commands, (int)first);
    return false;
}

bool ci_walk_workspace(const CiWalk *outer, G_GNUC_UNUSED const SimpleCommand *command,
                       const char *text)
{
    g_autoptr(GPtrArray) members = regex_finds(REGEX("^(npm|npx|pnpm|yarn|lerna|turbo) "), text)
                                       ? workspace_split(outer->project, outer->dir, text)
                                       : NULL;
    FOR_EACH(const WorkspaceMember, member, members) {
        CiWalk walk = *outer;
        walk.dir = member->dir;
        walk_task(&walk, member->run, "it is one member's part of a workspace's command");
    }
    return members != NULL;
}

bool ci_walk_package_script(const CiWalk *walk, G_GNUC_UNUSED const SimpleCommand *command,
                            const char *text)
{
    g_auto(GStrv) parts = regex_groups(
        REGEX("^(?:(?:nyc|c8|xvfb-run) (?:.* )?)?(?:npm|pnpm|yarn|bun(?= run))" QUIET
              "(?: run(?:-script)?)?" QUIET " ([\\w:.-]++)" QUIET "(?: --(?!\\S))?(.*)"),
        text);
    g_autoptr(json_t) manifest = parts != NULL ? package_json_read(walk->project, walk->dir) : NULL;
    if (manifest == NULL || regex_finds(REGEX("^\\w++ (install|ci)(?!\\S)"), text))
        return false;
    if (ci_get(manifest, "scripts", parts[1]) == NULL)
        return strstr(text, " --if-present") != NULL && ci_walk_add(walk, CI_PLUMBING, text, NULL);
    const char *rest = parts[2] ?: "";
    g_autofree char *call =
        g_strdup_printf("npm %s%s%s%s", text_equal(parts[1], "test") ? "" : "run ", parts[1],
                        *rest != '\0' ? " --" : "", rest);
    CiCommand *suite = ci_walk_add_suite(walk, call);
    if (suite != NULL)
        return (suite->is_script = true);
    if (regex_finds(REGEX("^(build|compile|bundle|generate|codegen)(?!.*(doc|site))"), parts[1]))
        return ci_walk_add(walk, CI_BUILD, text, NULL);
    g_autofree char *script = package_scripts_expand(manifest, call);
    if (text_equal(script, call))
        return false;
    walk_task(walk, script, NULL);
    return true;
}

bool ci_walk_composer_script(const CiWalk *walk, G_GNUC_UNUSED const SimpleCommand *command,
                             const char *text)
{
    g_auto(GStrv) program =
        regex_groups(REGEX("^composer exec(?: -\\S*+)*+ ([\\w-]++)(?: --(?!\\S))?(.*)"), text);
    if (program != NULL) {
        g_autofree char *call = g_strconcat("vendor/bin/", program[1], program[2], NULL);
        walk_task(walk, call, NULL);
        return true;
    }
    g_auto(GStrv) parts = regex_groups(
        REGEX("^(?:composer(?: run(?:-script)?)? |@)([\\w:.-]++)(?: --(?!\\S))?(.*)"), text);
    if (parts == NULL)
        return false;
    g_autofree char *file = project_read(walk->project, walk->dir, "composer.json");
    g_autoptr(json_t) manifest = package_json_parse(file);
    g_autoptr(json_t) lines = ci_list(ci_get(manifest, "scripts", parts[1]));
    FOR_EACH_ITEM(line, lines) {
        g_autofree char *own = regex_remove(REGEX("^@(?=php |composer )|^@putenv .*|^\\S*::\\w+$"),
                                            ci_text(line) ?: "");
        g_autofree char *script = g_strconcat(own, parts[2], NULL);
        walk_task(walk, *own != '\0' ? script : "", NULL);
    }
    return json_array_size(lines) > 0;
}

bool ci_walk_rake(const CiWalk *walk, const SimpleCommand *command, const char *text)
{
    size_t first = command_find_tool(command, WORDS("rake"));
    g_autofree char *file = first > 0 ? project_read(walk->project, walk->dir, "Rakefile") : NULL;
    if (file == NULL)
        return false;
    g_autofree char *launcher = regex_capture(REGEX("^(bundle exec |)"), text);
    const char *task = command_word(command, first) ?: "default";
    g_autoptr(GString) script = g_string_new(NULL);
    g_autofree char *needed = regex_capture(
        REGEX("(?m)^\\s*+task\\W++default[\"']?(?::| *+=>) *+(?:%[iw])?([][(\\w:\"', ]++)"), file);
    FOR_EACH_MATCH(match, REGEX("\\w[\\w:]*+"), text_equal(task, "default") ? needed ?: "" : "") {
        g_autofree char *name = g_match_info_fetch(match, 0);
        g_string_append_printf(script, "%srake %s\n", launcher, name);
    }
    if (command->words->len == first + 1 && text_equal(task, "spec") &&
        strstr(file, "RSpec::Core::RakeTask"))
        g_string_printf(script, "%srspec", launcher);
    if (command->words->len == first + 1 && text_equal(task, "rubocop") &&
        strstr(file, "RuboCop::RakeTask"))
        g_string_printf(script, "%srubocop", launcher);
    walk_task(walk, script->str, "a task of the Rakefile may give it options");
    return script->len > 0;
}

bool ci_walk_shell_file(const CiWalk *walk, const SimpleCommand *command,
                        G_GNUC_UNUSED const char *text)
{
    const char *program = command_word(command, command->program);
    bool has_shell = strings_contain(STRINGS("sh", "bash"), program);
    const char *name = has_shell ? command_word(command, command->program + 1) : program;
    if (name == NULL || (!has_shell && strchr(name, '/') == NULL) ||
        regex_finds(REGEX("(mvnw|gradlew|configure|autogen\\.sh|bootstrap(\\.sh)?|/bats)$"), name))
        return false;
    g_autofree char *script = project_read(walk->project, walk->dir, name);
    if (script == NULL || (!has_shell && !regex_finds(REGEX("^#!.*\\b(ba)?sh\\b"), script)))
        return false;
    size_t first = walk->commands->len;
    /* Scripts put a folder before their tools, as in `${PREFIX}pytest`. */
    g_autofree char *plain = regex_remove(REGEX("(?m)^[ \\t]*+\\K\\$\\{\\w++}(?=[a-z])"), script);
    walk_task(walk, plain, "it stands in a shell script, and may depend on the rest of it");
    return keep_if_known(walk, first);
}

/* The reader gives a variable all of its values at once, so only a line without any is exact. */
static bool is_literal(const MakeRun *run, const char *line)
{
    FOR_EACH(const MakeStatement, statement, run->statements) {
        if (statement->kind == MAKE_RECIPE && statement->depth == 0 &&
            text_equal(statement->value + strspn(statement->value, " \t@+"), line))
            return true;
    }
    return false;
}

bool ci_walk_make(const CiWalk *outer, const SimpleCommand *command, G_GNUC_UNUSED const char *text)
{
    size_t first = command_find_tool(command, WORDS("g?make"));
    if (first == 0)
        return false;
    g_auto(GStrv) folders = ci_option_values(command, first, STRINGS("-C", "--directory"));
    g_auto(GStrv) files = ci_option_values(command, first, STRINGS("-f", "--file"));
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (size_t i = first; i < command->words->len; i++) {
        if (regex_finds(REGEX("^[A-Za-z][^=]*$"), command_word(command, i)) &&
            !strings_contain(STRINGS("-C", "-f"), command_word(command, i - 1)))
            g_strv_builder_add(words, command_word(command, i));
    }
    g_auto(GStrv) goals = g_strv_builder_end(words);
    g_autofree char *dir = path_join(outer->dir, folders[0]);
    g_autofree char *file = files[0] != NULL ? path_join(dir, files[0]) : NULL;
    g_autoptr(MakeRun) run =
        make_run_read(outer->project->view, &outer->project->commit, &(MakeCall){dir, file, goals});
    CiWalk walk = *outer;
    walk.dir = dir;
    *walk.budget -= (long)(KIB + 16 * run->statements->len);
    size_t count = walk.commands->len;
    FOR_EACH(const char, line, run->commands) {
        if (*walk.budget > 0)
            walk_task(&walk, line, is_literal(run, line) ? NULL : CI_NOT_LITERAL);
    }
    return *walk.budget > 0 && keep_if_known(&walk, count);
}

static void add_hook(const CiWalk *outer, const json_t *hook)
{
    CiWalk walk = *outer;
    walk.obstacle = "it is a hook of pre-commit that gate does not run";
    const char *id = json_get_text(hook, "id") ?: "";
    const char *command = json_get_text(hook, "entry") ?: hooks_known_command(id) ?: "";
    const Linter *linter = invocation_linter(command);
    ci_walk_add(&walk, CI_LINT, linter != NULL ? command : id, linter != NULL ? linter->name : id)
        ->linter = linter;
}

bool ci_walk_pre_commit(const CiWalk *walk, const SimpleCommand *command,
                        G_GNUC_UNUSED const char *text)
{
    size_t first = command_find_tool(command, WORDS("(pre[-_]commit|prek) run"));
    g_autoptr(json_t) settings =
        first > 0 ? ci_document_read(walk->project, ".pre-commit-config.yaml", NULL) : NULL;
    g_autoptr(json_t) named = json_array();
    for (size_t i = first; i < command->words->len; i++)
        ci_list_add(named, command_word(command, i));
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    FOR_EACH_ITEM(repository, json_object_get(settings, "repos")) {
        FOR_EACH_ITEM(hook, json_object_get(repository, "hooks"))
            g_ptr_array_add(ci_list_has(named, json_get_text(hook, "id")) ? chosen : all, hook);
    }
    FOR_EACH(const json_t, hook, chosen->len > 0 ? chosen : all) {
        if (*walk->budget > 0)
            add_hook(walk, hook);
    }
    return all->len + chosen->len > 0;
}
