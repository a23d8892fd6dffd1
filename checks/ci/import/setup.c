/* The policy's `setup`: what the main job does before its tests, and gate's own install does not.
 */
#include "checks/ci/files/document.h"
#include "checks/ci/import/draft.h"
#include "checks/project/lint_commands.h"
#include "gate/base/regex.h"

/* gate does the work of these itself, or has no use for it. */
static const char needless[] =
    "(?i)^(pip|pipx|pip-tools|setuptools\\S*|wheel|build|twine|uv|poetry\\S*|pdm|pipenv|hatch|flit|"
    "virtualenv|tox\\S*|nox\\S*|pre-commit\\S*|coverage|coveralls|codecov\\S*|pytest|"
    "pytest-(cov|xdist|html|github\\S*|sugar|split)|unittest-xml-reporting)$";

static bool lists_package(const Project *project, const char *dir, const GRegex *name)
{
    const GRegex *manifest =
        REGEX("^(package\\.json|composer\\.json|Gemfile|[^/]*\\.gemspec|pyproject\\.toml|Pipfile|"
              "setup\\.(cfg|py)|[^/]*requirements[^/]*(/[^/]*)?\\.txt)$");
    FOR_EACH(const TreeFile, file, project->files) {
        if (!regex_finds(manifest, path_below(dir, file->path)))
            continue;
        g_autofree char *text = project_text(project->view, file);
        if (regex_finds(name, text))
            return true;
    }
    return false;
}

bool ci_setup_brings(const Project *project, const char *dir, const char *package)
{
    g_autofree char *stem = regex_capture(REGEX("^([\\w.-]++)"), package);
    FOR_EACH_MANAGER(manager) {
        if (strings_contain(manager->source->tools, stem))
            return true;
    }
    g_autofree char *loose = regex_replace(REGEX("[_.-]"), stem ?: "", "[_.-]");
    /* As a key or an item, and not as the start of a script or the name of a table. */
    g_autofree char *pattern = g_strdup_printf(
        "(?im)^\\s*+%s\\s*+($|[<>=~!;#\\[])|[\"'/]%s([<>=~!;\\[]| [<>=~]|[\"'] *+(?:[,\\])]|$|"
        ": *+\"[^a-z])|[\"']: \"(catalog|workspace|npm):)",
        loose, loose);
    g_autoptr(GRegex) name = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return stem != NULL && (lists_package(project, dir, name) || lists_package(project, ".", name));
}

static void add_line(json_t *lines, const char *dir, const char *text)
{
    g_autofree char *word = text_shell_word(dir);
    g_autofree char *line =
        text_equal(dir, ".") ? g_strdup(text) : g_strdup_printf("(cd %s && %s)", word, text);
    ci_list_add(lines, line);
}

static bool is_a_tool(const char *package)
{
    g_autofree char *name = regex_capture(REGEX("^([\\w.-]++)"), package);
    g_autoptr(CommandLine) line = command_line_parse(name);
    return pattern_finds(needless, name) || linter_find(name) != NULL ||
           (line->opening != NULL && command_only_lints(line->opening));
}

bool ci_installs_own_choice(const Project *project, const CiCommand *command)
{
    FOR_EACH_STRING(package, command->packages) {
        if (!is_a_tool(package) &&
            (strpbrk(package, "<=") != NULL || !ci_setup_brings(project, command->dir, package)))
            return true;
    }
    return regex_finds(REGEX(" --(working-dir|prefix|cwd|prefer-lowest|resolution)\\b"),
                       command->text);
}

static void add_packages(CiDraft *draft, json_t *lines, const CiCommand *command)
{
    const Project *project = &draft->survey->project;
    bool has_uv = project_has_any(project, command->dir, STRINGS("uv.lock"));
    g_autoptr(GString) line = g_string_new(has_uv ? "uv pip install" : "python3 -m pip install");
    size_t start = line->len;
    FOR_EACH_STRING(package, command->packages) {
        g_autofree char *word = text_shell_word(package);
        if (!is_a_tool(package) && !ci_setup_brings(project, command->dir, package))
            g_string_append_printf(line, " %s", word);
    }
    if (line->len == start)
        return;
    add_line(lines, command->dir, line->str);
    ci_draft_carry(draft, command, "the policy's `setup` installs what no manifest lists");
}

static bool uses_action(const CiJob *job, const char *name)
{
    FOR_EACH(const CiStep, step, job->steps) {
        if (step->left_out == NULL && g_str_has_prefix(step->uses ?: "", name))
            return true;
    }
    return false;
}

/* The tests may get their build from another job of the workflow, as an artifact. */
static void add_handed_over(const CiDraft *draft, const CiJob *job, json_t *lines)
{
    FOR_EACH(const CiEntry, entry, draft->survey->entries) {
        if (!text_equal(entry->job->file, job->file) || ci_jobs_are_one(entry->job, job) ||
            !uses_action(entry->job, "actions/upload-artifact@"))
            continue;
        FOR_EACH(const CiCommand, command, entry->commands) {
            if (command->obstacle == NULL && command->kind == CI_BUILD)
                add_line(lines, command->dir, command->text);
        }
    }
}

void ci_draft_setup(CiDraft *draft)
{
    const CiEntry *main = draft->choice.main;
    const CiCommand *test = main != NULL ? ci_entry_first_suite(main, draft->detected) : NULL;
    g_autoptr(json_t) lines = json_array();
    if (test != NULL && uses_action(main->job, "actions/download-artifact@"))
        add_handed_over(draft, main->job, lines);
    FOR_EACH(const CiCommand, command, test != NULL ? main->commands : NULL) {
        if (command == test)
            break;
        if (command->obstacle == NULL && command->kind == CI_BUILD)
            add_line(lines, command->dir, command->text);
        if (command->obstacle == NULL && command->kind == CI_INSTALL &&
            !regex_finds(REGEX("\\b(pipx|tool) install"), command->text))
            add_packages(draft, lines, command);
    }
    if (json_array_size(lines) == 0)
        return;
    g_autofree char *run = ci_join(lines, " && ");
    json_object_set_new(draft->policy, "setup", json_pack("{ss ss}", "install", "on", "run", run));
    json_array_append_new(draft->stricter, json_sprintf("`%s` must succeed before any check", run));
}
