#include "stages/lint/linter_run.h"

#include "checks/lint/linters/invocation.h"
#include "checks/lint/results/compare.h"
#include "gate/base/regex.h"
#include "gate/base/scratch.h"
#include "stages/engine/worker.h"
#include "stages/exec/command.h"
#include "stages/lint/merge_findings.h"
#include "stages/lint/script.h"

/* One run of the linter, with what its Command borrows. */
typedef struct {
    Command command;
    char *label, *script, *inputs;
    unsigned batches;
    CommandResult *result; /* NULL until it has run */
} Launch;

static void launch_clear(Launch *launch)
{
    g_free(launch->label);
    g_free(launch->script);
    g_free(launch->inputs);
    g_clear_pointer(&launch->result, command_result_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launch, launch_clear)

static bool launch_prepare(Launch *launch, const LinterRun *linter, Side side, const char *where,
                           GError **error)
{
    const LintJob *job = linter->job;
    const GPtrArray *files = side == SIDE_HEAD ? job->head_files : job->base_files;
    if ((launch->inputs = scratch_folder("lint", error)) == NULL)
        return false;
    launch->batches = lint_script_write_batches(job, lint_job_takes_files(job) ? files : NULL,
                                                launch->inputs, error);
    launch->label = g_strconcat(job->name, where, NULL);
    launch->script = lint_script(job, launch->batches);
    launch->command = (Command){
        .stage = STAGE_LINT,
        .label = launch->label,
        .side = side,
        .script = launch->script,
        .dir = text_empty(job->dir) ? NULL : job->dir,
        .inputs = launch->inputs,
        .sandbox = job->configured ? &job->configured->sandbox : &linter->run->policy->sandbox,
        .timeout_ms = job->configured != NULL ? job->configured->timeout_ms : 0,
    };
    return launch->batches > 0;
}

static bool launch_run(Launch *launch, const LinterRun *linter, GError **error)
{
    launch->result = command_run(linter->run, &launch->command, error);
    return launch->result != NULL;
}

static json_t *launch_to_json(const Launch *launch)
{
    json_t *json = json_object();
    json_put_text(json, "folder", launch->result->folder);
    json_put_text(json, "workspace", launch->result->workspace);
    json_put_text(json, "limit", launch->result->limit);
    json_put_text(json, "denial", launch->result->denial);
    json_put_int(json, "batches", launch->batches);
    return json;
}

static json_t *ask_worker(const LinterRun *linter, const Launch *head, const Launch *base,
                          FindingList *findings, GError **error)
{
    const LintJob *job = linter->job;
    g_autoptr(json_t) arguments = json_object();
    json_put_text(arguments, "name", job->name);
    json_put_text(arguments, "linter", job->linter != NULL ? job->linter->name : NULL);
    json_put_int(arguments, "format", job->configured ? job->configured->format : LINT_FORMAT_AUTO);
    json_put_text(arguments, "dir", job->dir);
    json_put_text(arguments, "tested", linter->tested.hex);
    json_put_bool(arguments, "has_report", lint_script_has_report(job));
    json_put_bool(arguments, "takes_files", lint_job_takes_files(job));
    json_put_bool(arguments, "chains", invocation_chains_linter(job->command));
    json_put_bool(arguments, "base_has_files", !lint_job_takes_files(job) || job->base_files->len);
    json_object_set_new(arguments, "head", launch_to_json(head));
    if (base->result != NULL)
        json_object_set_new(arguments, "base", launch_to_json(base));
    return worker_run(linter->run, &check_lint_compare, arguments, findings, error);
}

/* Returns the worker's facts. */
static json_t *compare(const LinterRun *linter, const Launch *head, Launch *base,
                       FindingList *findings, GError **error)
{
    g_autoptr(json_t) facts = ask_worker(linter, head, base, findings, error);
    if (!json_get_bool(facts, "needs_base") || base->result != NULL)
        return g_steal_pointer(&facts);
    return launch_run(base, linter, error) ? ask_worker(linter, head, base, findings, error) : NULL;
}

static bool compare_settings(LinterRun *linter, Launch *base, GError **error)
{
    g_auto(Launch) head = {0};
    if (!launch_prepare(&head, linter, SIDE_HEAD, " with the base's settings", error))
        return false;
    head.command.commit = &linter->under_base_settings;
    if (!launch_run(&head, linter, error))
        return false;
    g_autoptr(FindingList) findings = finding_list_new();
    g_autoptr(json_t) facts = compare(linter, &head, base, findings, error);
    if (facts == NULL)
        return false;
    if (json_get_bool(facts, "complete"))
        doubt_unconfirmed(linter->findings, findings);
    linter->new_count += adopt_hidden(linter->findings, findings);
    return command_compare_events(linter->run, head.result, base->result, &base->command,
                                  linter->findings, error);
}

static void add_reproductions(const LinterRun *linter)
{
    const LintJob *job = linter->job;
    g_autofree char *dir = text_shell_word(job->dir);
    FOR_EACH(Finding, finding, linter->findings) {
        bool has_file = finding->path != NULL && g_str_has_prefix(finding->path, job->dir);
        if (!has_file && lint_job_takes_files(job))
            continue;
        g_autofree char *argument = has_file ? lint_job_argument(job, finding->path) : NULL;
        g_autofree char *word = text_shell_word(has_file ? argument : "");
        g_autofree char *filled = lint_command_with_files(job->command, word);
        g_autoptr(GString) command = g_string_new(filled);
        g_string_replace(command, "{report}", "/dev/stdout", 0);
        if (text_empty(job->dir))
            text_set(&finding->reproduce, command->str);
        else
            text_setf(&finding->reproduce, "cd %s && %s", dir, command->str);
    }
}

/* A linter's output would split such a name, and its findings would be taken for another file's. */
static void refuse_ambiguous_names(LinterRun *linter)
{
    FOR_EACH(const char, path, linter->job->head_files) {
        if (g_utf8_validate(path, -1, NULL) &&
            !regex_finds(REGEX("[\\x01-\\x1f]|^ |:\\d+:|\\(\\d+,\\d+\\): "), path))
            continue;
        Finding *finding = finding_add_incomplete(
            linter->findings, path, "What `%s` says of a file with such a name cannot be read",
            linter->job->name);
        text_set(&finding->remedy, "Rename the file.");
        linter->complete = false;
    }
}

static bool run_linter(LinterRun *linter, GError **error)
{
    g_auto(Launch) head = {0};
    g_auto(Launch) base = {0};
    if (!launch_prepare(&head, linter, SIDE_HEAD, "", error) ||
        !launch_prepare(&base, linter, SIDE_BASE, " on the base", error) ||
        !launch_run(&head, linter, error))
        return false;
    const Change *change = linter->run->change;
    const ObjectId *baseline = change_baseline(change, &linter->tested);
    base.command.commit = object_id_equal(baseline, &change->base) ? NULL : baseline;
    linter->isolation = head.result->isolation;
    g_autoptr(json_t) facts = compare(linter, &head, &base, linter->findings, error);
    if (facts == NULL)
        return false;
    linter->new_count = json_get_int(facts, "new");
    linter->old_count = json_get_int(facts, "old");
    linter->complete = json_get_bool(facts, "complete");
    add_reproductions(linter);
    refuse_ambiguous_names(linter);
    if (object_id_is_set(&linter->under_base_settings) && !compare_settings(linter, &base, error))
        return false;
    return command_compare_events(linter->run, head.result, base.result, &base.command,
                                  linter->findings, error);
}

void linter_run(LinterRun *linter)
{
    linter->findings = finding_list_new();
    if (!run_linter(linter, &linter->error))
        linter->complete = false;
}

void linter_run_clear(LinterRun *linter)
{
    g_clear_pointer(&linter->findings, g_ptr_array_unref);
    g_clear_error(&linter->error);
}
