#include "stages/lint/linter_run.h"

#include "checks/lint/linters/invocation.h"
#include "checks/lint/results/compare.h"
#include "checks/lint/results/mismatch.h"
#include "gate/base/regex.h"
#include "gate/base/scratch.h"
#include "stages/engine/worker.h"
#include "stages/exec/command.h"
#include "stages/lint/merge_findings.h"
#include "stages/lint/script.h"

/* One run of the linter, with what its Command borrows. */
struct LinterCall {
    Command command;
    char *label, *script, *inputs;
    unsigned batches;
    const ObjectId *fixed; /* see linter_rerun, or NULL */
    CommandResult *result; /* NULL until it has run */
};

static void call_clear(LinterCall *call)
{
    g_free(call->label);
    g_free(call->script);
    g_free(call->inputs);
    g_clear_pointer(&call->result, command_result_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LinterCall, call_clear)

static bool call_prepare(LinterCall *call, const LinterRun *lint, Side side, const char *where,
                         GError **error)
{
    const LintJob *job = lint->job;
    const GPtrArray *files = side == SIDE_HEAD ? job->head_files : job->base_files;
    if ((call->inputs = scratch_folder("lint", error)) == NULL)
        return false;
    call->batches = lint_script_write_batches(job, lint_job_takes_files(job) ? files : NULL,
                                              call->inputs, error);
    call->label = g_strconcat(job->name, where, NULL);
    call->script =
        lint_script(job, call->batches, side == SIDE_HEAD && lint->run->options.makes_patch);
    call->command = (Command){
        .stage = STAGE_LINT,
        .label = call->label,
        .side = side,
        .script = call->script,
        .dir = text_empty(job->dir) ? NULL : job->dir,
        .inputs = call->inputs,
        .collect = job->fix != NULL ? job->linter->files : NULL,
        .sandbox = job->configured ? &job->configured->sandbox : &lint->run->policy->sandbox,
        .timeout_ms = job->configured != NULL ? job->configured->timeout_ms : 0,
    };
    return call->batches > 0;
}

static bool call_run(LinterCall *call, const LinterRun *lint, GError **error)
{
    call->result = command_run(lint->run, &call->command, error);
    return call->result != NULL;
}

/* As a person would type it at the top, for a file or for NULL. NULL if it needs a file. */
static char *command_to_type(const LintJob *job, const char *template, const char *path)
{
    bool has_file = path != NULL && g_str_has_prefix(path, job->dir);
    if (!has_file && strstr(template, "{files}") != NULL)
        return NULL;
    g_autofree char *argument = has_file ? lint_job_argument(job, path) : NULL;
    g_autofree char *word = text_shell_word(has_file ? argument : "");
    g_autofree char *filled = lint_command_with_files(template, word);
    g_autofree char *dir = text_shell_word(job->dir);
    GString *command = g_string_new(NULL);
    if (!text_empty(job->dir))
        g_string_printf(command, "cd %s && ", dir);
    g_string_append_printf(command, "%s%s", job->launcher ?: "", filled);
    g_string_replace(command, "{report}", "/dev/stdout", 0);
    return g_string_free(command, FALSE);
}

static json_t *call_to_json(const LinterCall *call)
{
    json_t *json = json_object();
    json_put_text(json, "folder", call->result->folder);
    json_put_text(json, "workspace", call->result->workspace);
    json_put_text(json, "limit", call->result->limit);
    json_put_text(json, "denial", call->result->denial);
    json_put_int(json, "batches", call->batches);
    return json;
}

static json_t *ask_worker(const LinterRun *lint, const LinterCall *head, const LinterCall *base,
                          FindingList *findings, GError **error)
{
    const LintJob *job = lint->job;
    g_autoptr(json_t) arguments = json_object();
    json_put_text(arguments, "name", job->name);
    json_put_text(arguments, "linter", job->linter != NULL ? job->linter->name : NULL);
    json_put_int(arguments, "format", job->configured ? job->configured->format : LINT_FORMAT_AUTO);
    json_put_text(arguments, "dir", job->dir);
    json_put_text(arguments, "tested", lint->tested.hex);
    json_put_text(arguments, "fixed", head->fixed != NULL ? head->fixed->hex : NULL);
    json_put_bool(arguments, "wants_fixes", lint->run->options.makes_patch);
    json_put_bool(arguments, "has_report", lint_script_has_report(job));
    json_put_bool(arguments, "takes_files", lint_job_takes_files(job));
    json_put_bool(arguments, "chains", invocation_chains_linter(job->command));
    json_put_bool(arguments, "base_has_files", !lint_job_takes_files(job) || job->base_files->len);
    json_put_int(arguments, "origin", job->origin);
    json_put_bool(arguments, "optional", job->optional);
    json_put_bool(arguments, "uncalled", job->uncalled);
    json_put_bool(arguments, "warnings_fail", job->warnings_fail);
    json_object_set_new(arguments, "fixes", json_object());
    FOR_EACH(const char, path, job->fix != NULL ? job->head_files : NULL) {
        g_autofree char *fix = command_to_type(job, job->fix, path);
        json_put_text(json_object_get(arguments, "fixes"), path, fix);
    }
    json_object_set_new(arguments, "importers", json_object());
    FOR_EACH(const char, path, job->importers)
        json_put_bool(json_object_get(arguments, "importers"), path, true);
    json_object_set_new(arguments, "head", call_to_json(head));
    if (base->result != NULL)
        json_object_set_new(arguments, "base", call_to_json(base));
    return worker_run(lint->run, &check_lint_compare, arguments, findings, error);
}

/* Returns the worker's facts. */
static json_t *compare(const LinterRun *lint, const LinterCall *head, LinterCall *base,
                       FindingList *findings, GError **error)
{
    g_autoptr(json_t) facts = ask_worker(lint, head, base, findings, error);
    if (!json_get_bool(facts, "needs_base") || base->result != NULL)
        return g_steal_pointer(&facts);
    return call_run(base, lint, error) ? ask_worker(lint, head, base, findings, error) : NULL;
}

static bool compare_settings(LinterRun *lint, LinterCall *base, GError **error)
{
    g_auto(LinterCall) head = {0};
    if (!call_prepare(&head, lint, SIDE_HEAD, " with the base's settings", error))
        return false;
    head.command.commit = &lint->under_base_settings;
    if (!call_run(&head, lint, error))
        return false;
    g_autoptr(FindingList) findings = finding_list_new();
    g_autoptr(json_t) facts = compare(lint, &head, base, findings, error);
    if (facts == NULL)
        return false;
    if (json_get_bool(facts, "complete"))
        findings_lower_unconfirmed(lint->findings, findings);
    lint->new_count += findings_move_hidden(lint->findings, findings);
    return command_compare_events(lint->run, head.result, base->result, &base->command,
                                  lint->findings, error);
}

/* Runs `command` in the linter's place, and gives the worker its folder under the side's name. */
static bool ask_version(const LinterRun *lint, char *command, Side side, json_t *arguments,
                        LinterCall *call)
{
    const LintJob *job = lint->job;
    const LintJob asking = {
        .name = job->name, .configured = job->configured, .dir = job->dir, .command = command};
    const LinterRun run = {.run = lint->run, .job = &asking};
    if (!call_prepare(call, &run, side,
                      side == SIDE_HEAD ? " for its version" : " for its version on the base",
                      NULL))
        return false;
    call->command.commit = side == SIDE_BASE ? lint->base->command.commit : NULL;
    if (!call_run(call, lint, NULL))
        return false;
    json_put_text(arguments, side == SIDE_HEAD ? "head" : "base", call->result->folder);
    return true;
}

/* Why the linter that ran is not the project's. NULL if it is, or if that cannot be told. */
static char *find_mismatch(const LinterRun *lint)
{
    const LintJob *job = lint->job;
    g_autofree char *command = invocation_for_version(job->linter, job->command);
    if (command == NULL)
        return NULL;
    g_autoptr(json_t) arguments = json_object();
    json_put_text(arguments, "linter", job->linter->name);
    json_put_text(arguments, "dir", job->dir);
    json_put_text(arguments, "tested", lint->tested.hex);
    g_auto(LinterCall) head = {0};
    g_auto(LinterCall) base = {0};
    for (;;) {
        g_autoptr(json_t) facts =
            worker_run(lint->run, &check_lint_mismatch, arguments, lint->findings, NULL);
        if (json_get_text(facts, "needs") == NULL || base.result != NULL)
            return g_strdup(json_get_text(facts, "doubt"));
        Side side = head.result == NULL ? SIDE_HEAD : SIDE_BASE;
        if (!ask_version(lint, command, side, arguments, side == SIDE_HEAD ? &head : &base))
            return NULL;
    }
}

/* Any version reports broken syntax and undefined names. */
static bool depends_on_version(const Finding *finding)
{
    return !text_equal(finding->rule, RULE_INCOMPLETE) && finding->severity == LINT_ERROR &&
           !strings_contain(STRINGS("F821", "E999", "invalid-syntax", "name-defined"),
                            finding->code);
}

static void lower_for_mismatch(const LinterRun *lint)
{
    g_autoptr(GPtrArray) errors = g_ptr_array_new();
    FOR_EACH(Finding, finding, lint->job->linter != NULL ? lint->findings : NULL) {
        if (depends_on_version(finding))
            g_ptr_array_add(errors, finding);
    }
    g_autofree char *doubt = errors->len > 0 ? find_mismatch(lint) : NULL;
    FOR_EACH(Finding, finding, doubt != NULL ? errors : NULL)
        finding_doubt(finding, doubt);
}

static void add_reproductions(const LinterRun *lint)
{
    FOR_EACH(Finding, finding, lint->findings) {
        g_autofree char *command = command_to_type(lint->job, lint->job->command, finding->path);
        text_set(&finding->reproduce, command);
    }
}

/* A linter's output would split such a name, and its findings would be taken for another file's. */
static void refuse_ambiguous_names(LinterRun *lint)
{
    FOR_EACH(const char, path, lint->job->head_files) {
        if (g_utf8_validate(path, -1, NULL) &&
            !regex_finds(REGEX("[\\x01-\\x1f]|^ |:\\d+:|\\(\\d+,\\d+\\): "), path))
            continue;
        Finding *finding = finding_add_incomplete(
            lint->findings, path, "What `%s` says of a file with such a name cannot be read",
            lint->job->name);
        text_set(&finding->remedy, "Rename the file.");
        lint->complete = false;
    }
}

static json_t *fixes_among(const json_t *facts)
{
    return json_get_bool(facts, "complete") ? json_incref(json_object_get(facts, "fixes")) : NULL;
}

static bool run_linter(LinterRun *lint, GError **error)
{
    g_auto(LinterCall) head = {0};
    LinterCall *base = lint->base = g_new0(LinterCall, 1);
    if (!call_prepare(&head, lint, SIDE_HEAD, "", error) ||
        !call_prepare(base, lint, SIDE_BASE, " on the base", error) ||
        !call_run(&head, lint, error))
        return false;
    const Change *change = lint->run->change;
    const ObjectId *baseline = change_baseline(change, &lint->tested);
    base->command.commit = object_id_equal(baseline, &change->base) ? NULL : baseline;
    lint->isolation = head.result->isolation;
    g_autoptr(json_t) facts = compare(lint, &head, base, lint->findings, error);
    if (facts == NULL)
        return false;
    lint->new_count = json_get_int(facts, "new");
    lint->old_count = json_get_int(facts, "old");
    lint->complete = json_get_bool(facts, "complete");
    lint->not_run = g_strdup(json_get_text(facts, "not_run"));
    lint->fixes = fixes_among(facts);
    add_reproductions(lint);
    lower_for_mismatch(lint);
    if (lint->not_run == NULL)
        refuse_ambiguous_names(lint);
    if (lint->not_run == NULL && object_id_is_set(&lint->under_base_settings) &&
        !compare_settings(lint, base, error))
        return false;
    return command_compare_events(lint->run, head.result, base->result, &base->command,
                                  lint->findings, error);
}

void linter_run(LinterRun *lint)
{
    lint->findings = finding_list_new();
    if (lint->job->obstacle != NULL)
        lint->not_run = g_strdup(lint->job->obstacle);
    else if (!run_linter(lint, &lint->error))
        lint->complete = false;
}

json_t *linter_rerun(const LinterRun *lint, const ObjectId *fixed, FindingList *findings)
{
    g_auto(LinterCall) head = {.fixed = fixed};
    if (!call_prepare(&head, lint, SIDE_HEAD, " with the fixes", NULL))
        return NULL;
    head.command.commit = fixed;
    g_autoptr(json_t) facts =
        call_run(&head, lint, NULL) ? compare(lint, &head, lint->base, findings, NULL) : NULL;
    return fixes_among(facts);
}

void linter_run_clear(LinterRun *lint)
{
    if (lint->base != NULL)
        call_clear(lint->base);
    g_clear_pointer(&lint->base, g_free);
    json_decref(g_steal_pointer(&lint->fixes));
    g_clear_pointer(&lint->findings, g_ptr_array_unref);
    g_clear_error(&lint->error);
    g_clear_pointer(&lint->not_run, g_free);
}
