#include "checks/lint/plan/plan.h"
#include "checks/project/package_scripts.h"
#include "checks/project/path_kind.h"
#include "checks/project/registries.h"
#include "checks/setup/checks.h"
#include "checks/setup/projects.h"
#include "checks/tests/plan/suite_reach.h"
#include "gate/base/regex.h"

typedef struct {
    const CheckInput *input;
    Project base, head;
    bool everything; /* whatever the change touches */
    GPtrArray *projects;
} Planner;

static void planner_clear(Planner *planner)
{
    project_clear(&planner->base);
    project_clear(&planner->head);
    g_ptr_array_unref(planner->projects);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planner, planner_clear)

static void add_for_suites(const Planner *planner)
{
    const CheckInput *input = planner->input;
    g_autoptr(GPtrArray) suites = suites_find(input->policy, &planner->base, &planner->base);
    g_autoptr(SuiteReach) reach = suite_reach_new(input->change, &planner->head);
    FOR_EACH(const FoundSuite, suite, suites) {
        if (!planner->everything && !suite_reach_includes(reach, suite))
            continue;
        g_autoptr(json_t) manifest = package_json_read(&planner->base, suite->dir);
        g_autofree char *scripts = package_scripts_expand(manifest, suite->run);
        g_autofree char *command = g_strjoin(" ", suite->run, suite->base->before, scripts, NULL);
        Strings code = suite->base->runner->sources;
        needed_projects_add(planner->projects, &planner->base,
                            &(PackageUser){command, suite->dir, false, code != NULL, code});
    }
}

static void add_for_linters(const Planner *planner, const LintJobs *jobs)
{
    FOR_EACH(const LintJob, job, jobs) {
        g_autofree char *dir = path_join(".", job->dir);
        const Linter *linter = job->linter;
        needed_projects_add(planner->projects, &planner->base,
                            &(PackageUser){job->command, dir, true, linter != NULL,
                                           linter != NULL ? linter->files : NULL});
    }
}

static GStrv list_tools(const NeededProject *project, bool of_tests)
{
    g_autoptr(GStrvBuilder) tools = g_strv_builder_new();
    FOR_EACH_STRING(tool, project->source->tools) {
        if (of_tests ? g_tree_lookup(project->words, tool) != NULL
                     : string_map_has(project->words, tool))
            g_strv_builder_add(tools, tool);
    }
    return g_strv_builder_end(tools);
}

/* From the base itself: after a conflict the planner's is the merge base, which the author picks.
 */
static void describe_registries(const PackageManager *manager, const CheckInput *input,
                                const char *dir, json_t *json)
{
    const Project base = {input->view, input->change->base};
    g_autoptr(GPtrArray) registries = named_registries_new();
    project_add_registries(&base, dir, manager->registries, registries);
    json_t *urls = json_array();
    bool replaces_usual = false;
    FOR_EACH(const NamedRegistry, registry, registries) {
        json_array_append_new(urls, json_text(registry->url));
        replaces_usual |= registry->role == REGISTRY_INSTEAD;
    }
    json_object_set_new(json, "registries", urls);
    json_put_bool(json, "replaces_usual", replaces_usual);
}

static json_t *describe_side(const Install *install)
{
    json_t *json = json_object();
    json_put_text(json, "command", install->command);
    json_put_text(json, "script", install->script ?: install->command);
    json_put_text(json, "lenient", install->lenient);
    return json;
}

/* An edit to a manifest need not be one to its packages. */
static bool alters_packages(const Change *change, const NeededProject *project,
                            const Install *on_head, const Install *on_base)
{
    FOR_EACH(const ChangedFile, file, change->files) {
        const char *inside = path_below(project->dir, file->path);
        const PackageManager *manager = regex_finds(REGEX("requirements.*\\.txt\\z"), inside)
                                            ? &manager_pip
                                            : manager_of_file(path_name(file->path));
        if (inside == NULL || manager == NULL || manager->source != project->source ||
            path_is_peripheral(inside) || path_is_fixture(inside))
            continue;
        bool is_described = on_head->declared != NULL && strchr(inside, '/') == NULL &&
                            !strings_contain(manager->lockfiles, inside) &&
                            !g_str_has_suffix(inside, ".txt");
        if (!is_described)
            return true;
    }
    return !text_equal(on_head->declared, on_base->declared);
}

static json_t *plan_project(const Planner *planner, const NeededProject *project)
{
    const Installer *installer = needed_project_installer(project, &planner->base);
    const PackageManager *manager = installer->manager;
    g_auto(GStrv) tools = list_tools(project, false);
    g_auto(GStrv) of_tests = list_tools(project, true);
    InstallRequest request = {&planner->base, &planner->base, project->dir, (Strings)tools,
                              project->for_linters};
    g_auto(Install) on_base = {0};
    g_auto(Install) on_head = {0};
    installer->plan(&request, &on_base);
    request.side = &planner->head;
    installer->plan(&request, &on_head);

    json_t *json =
        json_pack("{s:o,s:o}", "head", describe_side(&on_head), "base", describe_side(&on_base));
    json_put_text(json, "manager", manager->programs[0]);
    json_put_text(json, "dir", project->dir);
    json_put_text(json, "probe", on_head.probe);
    json_put_strings(json, "tools", (Strings)tools);
    json_put_strings(json, "runners", (Strings)of_tests);
    json_object_set_new(json, "results", json_strings(on_head.results));
    json_object_set_new(json, "env", json_strings(on_head.env));
    json_put_bool(json, "is_empty",
                  text_equal(on_head.declared, "") && text_equal(on_base.declared, ""));
    json_put_bool(json, "is_below", project->is_below);
    json_put_bool(json, "is_certain", project->is_certain);
    json_put_bool(json, "is_altered",
                  alters_packages(planner->input->change, project, &on_head, &on_base));
    describe_registries(manager, planner->input, project->dir, json);
    return json;
}

static LintJobs *find_linters(const Planner *planner, GError **error)
{
    const CheckInput *input = planner->input;
    if (!json_get_bool(input->arguments, "lint"))
        return lint_jobs_new();
    return planner->everything ? lint_plan_for_base(input, error)
                               : lint_plan(input, input->change->files, NULL, error);
}

static bool plan(const CheckInput *input, CheckOutput *output, GError **error)
{
    const Change *change = input->change;
    g_auto(Planner) planner = {input,
                               {input->view, change->base},
                               {input->view, change->base},
                               json_get_bool(input->arguments, "everything"),
                               needed_projects_new()};
    json_t *installs = json_array();
    json_object_set_new(output->facts, "installs", installs);
    const char *tested = json_get_text(input->arguments, "tested");
    g_autoptr(LintJobs) jobs = find_linters(&planner, error);
    if (jobs == NULL || (jobs->len == 0 && tested == NULL))
        return jobs != NULL;
    if (tested != NULL && object_id_parse(&planner.head.commit, tested))
        planner.base.commit = *change_baseline(change, &planner.head.commit);
    if (!project_list(&planner.base, error) || !project_list(&planner.head, error))
        return false;
    if (tested != NULL)
        add_for_suites(&planner);
    add_for_linters(&planner, jobs);
    FOR_EACH(const NeededProject, project, planner.projects) {
        if (!needed_project_is_in(project, &planner.base) ||
            needed_project_is_in(project, &planner.head))
            json_array_append_new(installs, plan_project(&planner, project));
    }
    return true;
}

const Check check_setup_plan = {"setup-plan", plan};
