#include "stages/lint/linters.h"

#include "checks/lint/plan/plan.h"
#include "gate/base/glob.h"
#include "gate/base/parallel.h"
#include "gate/base/path.h"
#include "gate/git/commit.h"
#include "gate/git/merged_diff.h"
#include "stages/lint/fix_rounds.h"
#include "stages/lint/linter_run.h"
#include "stages/lint/merge_findings.h"

static GTree *set_of_paths(const json_t *facts, const char *key)
{
    GTree *set = string_map_new(NULL);
    g_auto(GStrv) paths = json_dup_strings(facts, key);
    FOR_EACH_STRING(path, paths)
        string_map_put(set, path, NULL);
    return set;
}

/* Settings count in the job's folder, below it and above it. */
static bool configures(const LintJob *job, const TreeFile *file)
{
    if (file->mode == FILE_ABSENT || job->linter == NULL)
        return false;
    if (!g_str_has_prefix(file->path, job->dir) &&
        strncmp(file->path, job->dir, path_name(file->path) - file->path) != 0)
        return false;
    for (const SettingsFile *row = linter_settings(job->linter); row->file != NULL; row++) {
        if (settings_file_matches(row, file->path))
            return true;
    }
    return false;
}

static bool restore_settings(LinterRun *lint, const GPtrArray *files, GTree *edited, GError **error)
{
    g_autoptr(GPtrArray) restored = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH(const ChangedFile, file, files) {
        if (!string_map_has(edited, file->path))
            continue;
        const TreeFile removal = {.path = file->after.path};
        if (configures(lint->job, &file->after) && !text_equal(file->before.path, removal.path))
            g_ptr_array_add(restored, g_memdup2(&removal, sizeof removal));
        if (configures(lint->job, &file->before))
            g_ptr_array_add(restored, g_memdup2(&file->before, sizeof file->before));
    }
    return restored->len == 0 || commit_with_files(lint->run->view, &lint->tested, restored,
                                                   &lint->under_base_settings, error);
}

static void run_linter_at(size_t index, void *runs)
{
    linter_run(&g_array_index((GArray *)runs, LinterRun, index));
}

static void describe(const LinterRun *lint, StageResult *result)
{
    const LintJob *job = lint->job;
    g_autoptr(GString) clause = g_string_new(job->name);
    if (!text_empty(job->dir))
        g_string_append_printf(clause, " in `%s`", job->dir);
    if (lint->complete || lint->new_count > 0)
        g_string_append_printf(clause, ": %zu new", lint->new_count);
    if (lint->complete && lint->old_count > 0)
        g_string_append_printf(clause, ", %zu already on `%s`", lint->old_count,
                               lint->run->change->base_name);
    if (!lint->complete)
        g_string_append(clause, " (incomplete)");
    stage_result_say(result, "%s", clause->str);
}

static json_t *linter_to_json(const LinterRun *lint)
{
    json_t *json = json_object();
    json_put_text(json, "name", lint->job->name);
    json_put_text(json, "command", lint->job->command);
    json_put_text(json, "dir", text_empty(lint->job->dir) ? "." : lint->job->dir);
    json_put_int(json, "files", lint->job->head_files->len);
    json_put_int(json, "new", (json_int_t)lint->new_count);
    json_put_int(json, "old", (json_int_t)lint->old_count);
    json_put_bool(json, "complete", lint->complete);
    json_put_text(json, "not_run", lint->not_run);
    return json;
}

/* A formatter does not tell whether code is right, nor need a tool that is given every file. */
static void record_checks(const LinterRun *lint)
{
    const LintJob *job = lint->job;
    bool judges_code =
        job->linter != NULL ? !linter_is_formatter(job->linter) : job->origin == LINT_FROM_POLICY;
    FOR_EACH(const char, path, lint->complete ? job->head_files : NULL) {
        if (job->origin != LINT_FROM_TEST_SCRIPT ||
            (job->linter != NULL && glob_match_paths(job->linter->files, path)))
            run_record_check(lint->run, path, job->name, judges_code);
    }
}

/* "`a`, `b` (not installed)", for each reason. */
static void describe_not_run(GArray *runs, StageResult *result)
{
    g_autoptr(GTree) by_reason = string_map_new((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GTree) seen = string_map_new(NULL);
    for (guint i = 0; i < runs->len; i++) {
        const LinterRun *lint = &g_array_index(runs, LinterRun, i);
        if (lint->not_run == NULL || !string_map_add(seen, lint->job->name))
            continue;
        if (!string_map_has(by_reason, lint->not_run))
            string_map_put(by_reason, lint->not_run, paths_new());
        g_ptr_array_add(g_tree_lookup(by_reason, lint->not_run),
                        g_strdup_printf("`%s`", lint->job->name));
    }
    g_autoptr(GPtrArray) groups = paths_new();
    FOR_EACH_NODE(node, by_reason) {
        g_autofree char *names = list_join(g_tree_node_value(node), ", ");
        g_ptr_array_add(groups,
                        g_strdup_printf("%s (%s)", names, (const char *)g_tree_node_key(node)));
    }
    if (groups->len == 0)
        return;
    g_autofree char *all = list_join(groups, ", ");
    stage_result_say(result, "not run: %s", all);
    text_setf(&result->brief, "Lint (%d not run)", g_tree_nnodes(seen));
    text_setf(&result->remark, "Linters not run: %s.", all);
}

/* The stage's error is that of its first linter that has one. */
static bool gather(GArray *runs, StageResult *result, GError **error)
{
    json_t *details = json_array();
    json_object_set_new(result->details, "linters", details);
    g_autoptr(GTree) seen = string_map_new(NULL);
    bool all_ran = true;
    for (guint i = 0; i < runs->len; i++) {
        LinterRun *lint = &g_array_index(runs, LinterRun, i);
        if (lint->not_run == NULL || lint->new_count > 0)
            describe(lint, result);
        record_checks(lint);
        json_array_append_new(details, linter_to_json(lint));
        findings_move_unseen(result->findings, lint->findings, seen);
        if (lint->isolation != NULL)
            text_set(&result->isolation, lint->isolation);
        if (lint->error != NULL && all_ran) {
            g_propagate_error(error, g_steal_pointer(&lint->error));
            all_ran = false;
        }
    }
    describe_not_run(runs, result);
    return all_ran;
}

static bool run_jobs(const LinterRun *blank, const LintJobs *jobs, const GPtrArray *files,
                     const json_t *change_facts, StageResult *result, GError **error)
{
    g_autoptr(GTree) edited_settings = set_of_paths(change_facts, "settings");
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(LinterRun));
    g_array_set_clear_func(runs, (GDestroyNotify)linter_run_clear);
    FOR_EACH(const LintJob, job, jobs) {
        LinterRun lint = *blank;
        lint.job = job;
        if (!restore_settings(&lint, files, edited_settings, error))
            return false;
        g_array_append_val(runs, lint);
    }
    parallel_for(runs->len, blank->run->options.jobs, run_linter_at, runs);
    if (blank->run->options.makes_patch)
        fix_rounds_run(blank->run, runs, &blank->tested);
    return gather(runs, result, error);
}

bool linters_run(Run *run, const json_t *change_facts, StageResult *result, GError **error)
{
    const CheckInput input = {run->view, run->change, run->policy};
    g_autoptr(GTree) scripts = set_of_paths(change_facts, "scripts");
    /* Merging is dear in a large repository, so first see whether any linter applies at all. */
    g_autoptr(LintJobs) jobs = lint_plan(&input, run->change->files, scripts, error);
    if (jobs == NULL)
        return false;
    if (jobs->len == 0) {
        if (run->policy->lint == NULL || run->policy->lint->len > 0)
            stage_result_say(result, "no linter applies to these files");
        return true;
    }
    LinterRun blank = {.run = run};
    if (!run_tested_commit(run, &blank.tested, error))
        return false;
    g_autoptr(GPtrArray) files = merged_diff_files(run->view, run->change, &blank.tested, error);
    if (files != run->change->files) {
        g_ptr_array_unref(jobs);
        jobs = files != NULL ? lint_plan(&input, files, scripts, error) : NULL;
    }
    return jobs != NULL && run_jobs(&blank, jobs, files, change_facts, result, error);
}
