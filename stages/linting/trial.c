#include "stages/linting/trial.h"

#include "checks/lint/compare.h"
#include "checks/lint/invocation.h"
#include "gate/base/regex.h"
#include "gate/base/scratch.h"
#include "stages/command.h"
#include "stages/linting/overlap.h"
#include "stages/linting/script.h"
#include "stages/worker.h"

/* One run of the linter, with what its Command borrows. */
typedef struct {
    Command command;
    char *label, *script, *inputs;
    unsigned batches;
    CommandResult *result; /* NULL until it has run */
} Attempt;

static void attempt_clear(Attempt *attempt)
{
    g_free(attempt->label);
    g_free(attempt->script);
    g_free(attempt->inputs);
    g_clear_pointer(&attempt->result, command_result_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)

static bool attempt_prepare(Attempt *attempt, const LintTrial *trial, Side side, const char *where,
                            GError **error)
{
    const LintJob *job = trial->job;
    const GPtrArray *files = side == SIDE_HEAD ? job->head_files : job->base_files;
    if ((attempt->inputs = scratch_folder("lint", error)) == NULL)
        return false;
    attempt->batches = lint_script_write_batches(job, lint_job_takes_files(job) ? files : NULL,
                                                 attempt->inputs, error);
    attempt->label = g_strconcat(job->name, where, NULL);
    attempt->script = lint_script(job, attempt->batches);
    attempt->command = (Command){
        .stage = STAGE_LINT,
        .label = attempt->label,
        .side = side,
        .script = attempt->script,
        .dir = text_empty(job->dir) ? NULL : job->dir,
        .inputs = attempt->inputs,
        .sandbox = job->configured ? &job->configured->sandbox : &trial->run->policy->sandbox,
        .timeout_ms = job->configured != NULL ? job->configured->timeout_ms : 0,
    };
    return attempt->batches > 0;
}

static bool attempt_run(Attempt *attempt, const LintTrial *trial, GError **error)
{
    attempt->result = command_run(trial->run, &attempt->command, error);
    return attempt->result != NULL;
}

static json_t *attempt_to_json(const Attempt *attempt)
{
    json_t *json = json_object();
    json_put_text(json, "folder", attempt->result->folder);
    json_put_text(json, "workspace", attempt->result->workspace);
    json_put_text(json, "limit", attempt->result->limit);
    json_put_text(json, "hindrance", attempt->result->hindrance);
    json_put_int(json, "batches", attempt->batches);
    return json;
}

static json_t *ask_worker(const LintTrial *trial, const Attempt *head, const Attempt *base,
                          FindingList *findings, GError **error)
{
    const LintJob *job = trial->job;
    g_autoptr(json_t) arguments = json_object();
    json_put_text(arguments, "name", job->name);
    json_put_text(arguments, "linter", job->linter != NULL ? job->linter->name : NULL);
    json_put_int(arguments, "format", job->configured ? job->configured->format : LINT_FORMAT_AUTO);
    json_put_text(arguments, "dir", job->dir);
    json_put_text(arguments, "tested", trial->tested.hex);
    json_put_bool(arguments, "has_report", lint_script_has_report(job));
    json_put_bool(arguments, "takes_files", lint_job_takes_files(job));
    json_put_bool(arguments, "chains", invocation_chains_linter(job->command));
    json_put_bool(arguments, "base_has_files", !lint_job_takes_files(job) || job->base_files->len);
    json_object_set_new(arguments, "head", attempt_to_json(head));
    if (base->result != NULL)
        json_object_set_new(arguments, "base", attempt_to_json(base));
    return worker_run(trial->run, &check_lint_compare, arguments, findings, error);
}

/* Returns the worker's facts. */
static json_t *compare(const LintTrial *trial, const Attempt *head, Attempt *base,
                       FindingList *findings, GError **error)
{
    g_autoptr(json_t) facts = ask_worker(trial, head, base, findings, error);
    if (!json_get_bool(facts, "needs_base") || base->result != NULL)
        return g_steal_pointer(&facts);
    return attempt_run(base, trial, error) ? ask_worker(trial, head, base, findings, error) : NULL;
}

static bool compare_settings(LintTrial *trial, Attempt *base, GError **error)
{
    g_auto(Attempt) head = {0};
    if (!attempt_prepare(&head, trial, SIDE_HEAD, " with the base's settings", error))
        return false;
    head.command.commit = &trial->under_base_settings;
    if (!attempt_run(&head, trial, error))
        return false;
    g_autoptr(FindingList) findings = finding_list_new();
    g_autoptr(json_t) facts = compare(trial, &head, base, findings, error);
    if (facts == NULL)
        return false;
    if (json_get_bool(facts, "complete"))
        doubt_unconfirmed(trial->findings, findings);
    trial->new_count += adopt_hidden(trial->findings, findings);
    return command_judge_conduct(trial->run, head.result, base->result, &base->command,
                                 trial->findings, error);
}

static void add_reproductions(const LintTrial *trial)
{
    const LintJob *job = trial->job;
    g_autofree char *dir = text_shell_word(job->dir);
    FOR_EACH(Finding, finding, trial->findings) {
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
static void refuse_ambiguous_names(LintTrial *trial)
{
    FOR_EACH(const char, path, trial->job->head_files) {
        if (g_utf8_validate(path, -1, NULL) &&
            !g_regex_match(REGEX("[\\x01-\\x1f]|^ |:\\d+:|\\(\\d+,\\d+\\): "), path, 0, NULL))
            continue;
        Finding *finding = finding_add_incomplete(
            trial->findings, path, "What `%s` says of a file with such a name cannot be read",
            trial->job->name);
        text_set(&finding->remedy, "Rename the file.");
        trial->complete = false;
    }
}

static bool run_trial(LintTrial *trial, GError **error)
{
    g_auto(Attempt) head = {0};
    g_auto(Attempt) base = {0};
    if (!attempt_prepare(&head, trial, SIDE_HEAD, "", error) ||
        !attempt_prepare(&base, trial, SIDE_BASE, " on the base", error) ||
        !attempt_run(&head, trial, error))
        return false;
    const Change *change = trial->run->change;
    const ObjectId *baseline = change_baseline(change, &trial->tested);
    base.command.commit = object_id_equal(baseline, &change->base) ? NULL : baseline;
    trial->isolation = head.result->isolation;
    g_autoptr(json_t) facts = compare(trial, &head, &base, trial->findings, error);
    if (facts == NULL)
        return false;
    trial->new_count = json_get_int(facts, "new");
    trial->old_count = json_get_int(facts, "old");
    trial->complete = json_get_bool(facts, "complete");
    add_reproductions(trial);
    refuse_ambiguous_names(trial);
    if (object_id_is_set(&trial->under_base_settings) && !compare_settings(trial, &base, error))
        return false;
    return command_judge_conduct(trial->run, head.result, base.result, &base.command,
                                 trial->findings, error);
}

void lint_trial_run(LintTrial *trial)
{
    trial->findings = finding_list_new();
    if (!run_trial(trial, &trial->error))
        trial->complete = false;
}

void lint_trial_clear(LintTrial *trial)
{
    g_clear_pointer(&trial->findings, g_ptr_array_unref);
    g_clear_error(&trial->error);
}
