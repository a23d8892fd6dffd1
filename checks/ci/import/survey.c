#include "checks/ci/import/survey.h"

#include "checks/ci/commands/arguments.h"
#include "checks/ci/commands/walk.h"
#include "checks/ci/files/document.h"
#include "checks/ci/files/read.h"
#include "checks/lint/plan/plan.h"
#include "gate/base/regex.h"

static void entry_free(void *data)
{
    g_ptr_array_unref(((CiEntry *)data)->commands);
    g_free(data);
}

void ci_survey_free(CiSurvey *survey)
{
    g_ptr_array_unref(survey->entries);
    ci_free(survey->ci);
    project_clear(&survey->project);
    g_free(survey);
}

bool ci_jobs_are_one(const CiJob *one, const CiJob *other)
{
    return text_equal(one->file, other->file) && text_equal(one->name, other->name);
}

size_t ci_entry_count(const CiEntry *entry, CiKind kind, const CiCommand *end)
{
    size_t count = 0;
    FOR_EACH(const CiCommand, command, entry->commands) {
        if (command == end)
            break;
        count += command->kind == kind;
    }
    return count;
}

/* `exported` has the variables that the job's earlier steps have set for the later ones. */
static void walk_step(CiWalk walk, json_t *exported, char **last_dir)
{
    const CiStep *step = walk.step;
    g_autoptr(json_t) env = json_copy(step->env) ?: json_object();
    json_object_update(env, exported);
    g_autofree char *own = regex_remove(REGEX("^\\$GITHUB_WORKSPACE/?"), step->dir);
    g_autofree char *dir = walk.job->shares_shell ? g_strdup(*last_dir)
                           : own[0] == '/'        ? g_strdup(CI_UNKNOWN)
                                                  : path_join(".", own);
    walk.env = env;
    walk.dir = dir;
    if (step->uses != NULL)
        ci_walk_action(&walk, step->uses, step->with);
    else
        ci_walk_script(&walk, step->run, last_dir);
    if (!walk.job->shares_shell && strstr(step->run ?: "", "GITHUB_ENV") == NULL)
        return;
    FOR_EACH_MEMBER(name, value, env) {
        if (!json_equal(value, json_object_get(step->env, name)))
            json_object_set(exported, name, value);
    }
}

static bool has_preview_toolchain(const CiEntry *entry)
{
    const GRegex *preview = REGEX(
        "(?i)\\b(nightly|beta|alpha|head|tip|devel|miri|lowest|pypy|graalpy|jruby|truffleruby)"
        "(?![a-z])|\\d-(dev|ea)\\b|\\drc\\d|\\b3\\.\\d++t\\b");
    bool found = regex_finds(preview, entry->job->entry) || regex_finds(preview, entry->job->image);
    FOR_EACH(const CiCommand, command, entry->commands) {
        found |= regex_finds(REGEX(" --(prefer-lowest|resolution[= ]lowest)"), command->text);
        if (command->kind != CI_TOOLCHAIN)
            continue;
        const json_t *with = command->step->with;
        /* gate's plugins need Python 3.8. */
        found |= regex_finds(preview, command->step->uses ?: command->text) ||
                 regex_finds(preview, ci_text(json_object_get(with, "toolchain"))) ||
                 regex_finds(REGEX("^(2|3\\.[0-7])\\b"), json_get_text(with, "python-version"));
    }
    return found;
}

/* Without its plugins, a linter may not even read its settings, and would hold honest changes. */
static void find_plugins(const CiEntry *entry)
{
    g_autoptr(GTree) extended = string_map_new(NULL);
    FOR_EACH(CiCommand, command, entry->commands) {
        FOR_EACH_STRING(package, command->kind == CI_INSTALL ? command->packages : NULL) {
            g_autofree char *name = g_ascii_strdown(package, -1);
            regex_collect(REGEX("^([a-z0-9]++)[-_]"), name, extended);
        }
        if (command->kind == CI_LINT && command->obstacle == NULL &&
            string_map_has(extended, command->tool))
            command->obstacle =
                "its job installs plugins for it; install them too, and add it under `lint`";
    }
}

static CiEntry *read_entry(const Project *project, CiJob *job, long *budget)
{
    CiEntry *entry = g_new(CiEntry, 1);
    *entry = (CiEntry){job, ci_commands_new()};
    g_autoptr(json_t) exported = json_object();
    g_autofree char *dir = g_strdup(".");
    FOR_EACH(const CiStep, step, job->left_out == NULL ? job->steps : NULL) {
        if (step->left_out == NULL)
            walk_step((CiWalk){project, entry->commands, job, step, .budget = budget}, exported,
                      &dir);
    }
    if (ci_entry_count(entry, CI_GATE, NULL) > 0) {
        ci_job_leave_out(job, "it runs gate");
        g_ptr_array_set_size(entry->commands, 0);
    }
    find_plugins(entry);
    entry->is_preview = has_preview_toolchain(entry);
    return entry;
}

CiSurvey *ci_survey_new(const CheckInput *input, GError **error)
{
    g_auto(Project) project = {input->view, input->change->base};
    if (!project_list(&project, error))
        return NULL;
    CiSurvey *survey = g_new(CiSurvey, 1);
    survey->project = project;
    project.files = NULL;
    survey->ci = ci_read(&survey->project);
    survey->entries = g_ptr_array_new_with_free_func(entry_free);
    long budget = CI_WALK_BUDGET;
    FOR_EACH(CiJob, job, survey->ci->jobs)
        g_ptr_array_add(survey->entries, read_entry(&survey->project, job, &budget));
    return survey;
}

void gate_commands_free(GateCommands *own)
{
    g_ptr_array_unref(own->suites);
    g_ptr_array_unref(own->commands);
    g_ptr_array_unref(own->owners);
    g_free(own);
}

static void add_own(GateCommands *own, const Project *base, const char *text, const char *folder,
                    const FoundSuite *suite, const LintJob *job)
{
    long budget = CI_WALK_BUDGET;
    g_autoptr(json_t) env = json_object();
    g_autofree char *dir = path_join(".", folder);
    const CiWalk walk = {base, own->commands, .dir = dir, env, .budget = &budget};
    if (job != NULL && (job->linter != NULL || (job->optional && job->configured == NULL)))
        ci_walk_add(&walk, CI_LINT, text, job->linter ? job->linter->name : job->name)->linter =
            job->linter;
    else
        ci_walk_script(&walk, text, NULL);
    while (own->owners->len < own->commands->len) {
        CiCommand *command = own->commands->pdata[own->owners->len];
        command->is_optional = job != NULL && job->optional;
        g_ptr_array_add(own->owners, (void *)suite);
    }
}

GateCommands *gate_commands_new(const CheckInput *input, const Project *base, GError **error)
{
    g_autoptr(LintJobs) jobs = lint_plan_for_base(input, error);
    if (jobs == NULL)
        return NULL;
    GateCommands *own = g_new(GateCommands, 1);
    *own = (GateCommands){input->policy, suites_find(input->policy, base, base), ci_commands_new(),
                          g_ptr_array_new()};
    FOR_EACH(const FoundSuite, suite, own->suites)
        add_own(own, base, suite->run, suite->dir, suite, NULL);
    FOR_EACH(const LintJob, job, jobs) {
        g_autofree char *command = regex_remove(REGEX(" \\{files}"), job->command);
        /* One that gate takes for uncalled may hold nothing, so it covers no step. */
        if (job->obstacle == NULL && !job->uncalled)
            add_own(own, base, command, job->dir, NULL, job);
    }
    add_own(own, base, input->policy->setup.run ?: "", ".", NULL, NULL);
    return own;
}

static bool is_within(const char *dir, const char *other)
{
    return text_equal(dir, other) || path_below(other, dir) != NULL;
}

/* A linter is detected beside its settings, and a build may happen in a folder of its own. */
static bool has_same_code(const CiCommand *own, const CiCommand *command)
{
    if (text_equal(own->dir, command->dir) || strchr(command->dir, '$') != NULL)
        return true;
    if (command->kind == CI_LINT)
        return is_within(own->dir, command->dir) || is_within(command->dir, own->dir);
    return command->invocation != NULL && command->invocation->runner->builds_first &&
           is_within(command->dir, own->dir);
}

const CiCommand *gate_commands_find(const GateCommands *own, const CiCommand *command)
{
    bool has_tool = command->invocation != NULL || command->kind == CI_LINT;
    const CiCommand *found = NULL;
    FOR_EACH(const CiCommand, candidate, own->commands) {
        if (!has_same_code(candidate, command) || !text_equal(candidate->tool, command->tool) ||
            !(has_tool || text_equal(candidate->bare, command->bare)))
            continue;
        if (ci_commands_agree(candidate, command))
            return candidate;
        found = found ?: candidate;
    }
    return found;
}

const FoundSuite *gate_commands_suite_of(const GateCommands *own, const CiCommand *command)
{
    guint index = 0;
    return g_ptr_array_find(own->commands, command, &index) ? own->owners->pdata[index] : NULL;
}
