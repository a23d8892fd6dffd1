#include "checks/lint/plan/scripts.h"

#include "checks/lint/linters/invocation.h"
#include "checks/project/command_line.h"
#include "checks/tests/detect/suites.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/regex.h"

static const SettingsFile packages[] = {
    {"package.json", STRINGS("scripts")}, {"composer.json", STRINGS("scripts")}, {NULL}};

const FoundSettings *scripts_nearest(Detector *detector, const char *path)
{
    return detector_nearest(detector, packages, path);
}

bool scripts_have(Detector *detector, const char *dir, const char *pattern)
{
    FOR_EACH_STRING(folder, STRINGS(dir, "")) {
        const FoundSettings *package = scripts_nearest(detector, folder);
        const json_t *scripts =
            package != NULL ? json_object_get(package->document, "scripts") : NULL;
        FOR_EACH_MEMBER(name, script, scripts) {
            if (pattern_finds(pattern, json_string_value(script) ?: ""))
                return true;
        }
    }
    return false;
}

static bool has_job(const LintJobs *jobs, const char *dir, const char *command)
{
    FOR_EACH(const LintJob, job, jobs) {
        if (text_equal(job->dir, dir) && text_equal(job->command, command))
            return true;
    }
    return false;
}

static bool touches_package(Detector *detector, const GPtrArray *files)
{
    FOR_EACH(const ChangedFile, file, files) {
        if (scripts_nearest(detector, file->path) != NULL ||
            (file->before.path != NULL && scripts_nearest(detector, file->before.path) != NULL))
            return true;
    }
    return files == NULL;
}

bool scripts_add_test_linters(LintJobs *jobs, Detector *detector, const CheckInput *input,
                              const ObjectId *base, const GPtrArray *files, GError **error)
{
    /* To find the suites, the whole tree is listed. */
    if (!touches_package(detector, files))
        return true;
    g_auto(Project) project = {input->view, *base};
    if (!project_list(&project, error))
        return false;
    g_autoptr(GPtrArray) linters = suites_find_linters(input->policy, &project);
    FOR_EACH(const ScriptLinter, linter, linters) {
        g_autofree char *dir = lint_folder_prefix(linter->dir, NULL);
        if (!has_job(jobs, dir, linter->command))
            lint_add_command(jobs, detector, LINT_FROM_TEST_SCRIPT, dir, linter->command);
    }
    return true;
}

static void add_commands(GPtrArray *commands, GTree *seen, const char *script, const Linter *linter,
                         bool fixing)
{
    g_autoptr(CommandLine) line = command_line_parse(script);
    FOR_EACH(const SimpleCommand, link, line->commands) {
        g_autofree char *command = g_strndup(script + link->start, link->end - link->start);
        /* After a pipe it would be given its files by another program. */
        if (link->in_other_folder || link->may_repeat || invocation_linter(command) != linter ||
            regex_finds_in(REGEX("(?<!\\|)\\|\\s*+\\z"), script, link->start) ||
            regex_finds(REGEX("\\s(--(write|fix|apply\\S*)|-w)(\\s|$)"), command) != fixing)
            continue;
        g_autofree char *plain = invocation_with_options(linter, command, NULL);
        if (string_map_add(seen, plain))
            g_ptr_array_add(commands, g_steal_pointer(&command));
    }
}

GPtrArray *scripts_commands(const FoundSettings *package, const Linter *linter)
{
    const GRegex *checking = REGEX("(?i)^(?!.*(staged|changed|watch|baseline))(.*[:_-])?"
                                   "(lint|check|format|fmt|style|analy[sz]e|ci|types|typecheck|"
                                   "prettier|biome|oxlint|pyright|(php)?stan)([:_-]|$)");
    GPtrArray *commands = paths_new();
    g_autoptr(GTree) seen = string_map_new(NULL);
    /* One that only fixes still tells which files the project means. */
    for (int fixing = 0; fixing <= 1 && commands->len == 0; fixing++) {
        FOR_EACH_MEMBER(name, script, json_object_get(package->document, "scripts")) {
            if (json_is_string(script) && regex_finds(checking, name))
                add_commands(commands, seen, json_string_value(script), linter, fixing);
        }
    }
    return commands;
}
