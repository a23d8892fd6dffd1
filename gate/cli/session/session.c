#include "gate/cli/session/session.h"

#include "gate/base/file.h"
#include "gate/base/regex.h"
#include "gate/cli/evidence/evidence.h"
#include "gate/cli/output.h"
#include "gate/cli/policy_source.h"
#include "gate/cli/session/progress.h"
#include "gate/git/worktree.h"
#include "gate/render/escape.h"
#include "stages/dependencies/sbom.h"
#include "stages/engine/evidence_files.h"
#include "stages/engine/fork_server.h"
#include "stages/engine/pipeline.h"

#define PROMPT_SIZE_LIMIT (4 * MIB)

static Run *start_run(const Session *session)
{
    const Options *options = session->options;
    const char *source = session->policy->source->path;
    bool from_base = options->policy == NULL && !text_equal(source, POLICY_DEFAULTS);
    RunOptions run_options = {
        .keep_going = options->keep_going,
        .makes_patch = options->out != NULL,
        .jobs = options->jobs,
        .shard_index = options->shard_index,
        .shard_count = options->shard_count,
        .advisories = options->advisories,
        .seed = options->seed,
        .policy_path = from_base ? source : POLICY_PATH,
    };
    memcpy(run_options.selected, options->selected, sizeof run_options.selected);
    hosting_fill_run_options(session->hosting, session->policy, &run_options);
    Run *run = run_new(session->view, session->change, session->policy, &run_options);
    run->report->policy_source = g_strdup(source);
    run->report->policy_from_base = from_base;
    run->report->change.worktree = options->worktree;
    return run;
}

static bool load(Session *session, ChangeKind kind, GError **error)
{
    session->change = hosting_load_change(session->hosting, session->view, kind, error);
    if (session->change == NULL)
        return false;
    const ObjectId *trusted = kind == CHANGE_PULL ? &session->change->base : &session->change->head;
    session->policy = policy_source_load(session->view, trusted, session->options, error);
    if (session->policy == NULL)
        return false;
    session->run = start_run(session);
    return true;
}

static Session *session_new(const Options *options, GError **error)
{
    fork_server_start();
    g_autoptr(Session) session = g_new0(Session, 1);
    session->options = options;
    session->hosting = hosting_open(options, error);
    return session->hosting != NULL ? g_steal_pointer(&session) : NULL;
}

Session *session_open(const Options *options, ChangeKind kind, GError **error)
{
    g_autoptr(Session) session = session_new(options, error);
    if (session == NULL)
        return NULL;
    hosting_ignore_event(session->hosting);
    session->view = hosting_open_view(session->hosting, error);
    return session->view != NULL && load(session, kind, error) ? g_steal_pointer(&session) : NULL;
}

Session *session_open_at_rest(Options *options, GError **error)
{
    if (options->head == NULL)
        options->head = g_strdup("HEAD");
    text_set(&options->base, options->head);
    return session_open(options, CHANGE_PULL, error);
}

void session_free(Session *session)
{
    g_clear_pointer(&session->run, run_free);
    g_clear_pointer(&session->policy, policy_free);
    g_clear_pointer(&session->change, change_free);
    g_clear_pointer(&session->view, view_free);
    g_clear_pointer(&session->hosting, hosting_free);
    g_free(session);
}

bool session_run_stages(Run *run, GError **error)
{
    g_autoptr(Progress) progress = progress_new();
    run->options.observer = progress_observer(progress);
    bool finished = pipeline_run(run, error);
    run->options.observer = (RunObserver){0};
    return finished;
}

/* `files` is NULL without --out. */
static bool publish(const Session *session, const Report *report, GTree *files, GError **error)
{
    const Options *options = session->options;
    const MarkdownOptions markdown = hosting_markdown_options(session->hosting);
    if (!regex_check(error))
        return false;
    bool kept = files == NULL || evidence_write(options->out, report, files, &markdown, error);
    /* Printed even if the evidence cannot be kept, so that a long run is not lost. */
    return output_report(report, options->format, &markdown, kept ? error : NULL) && kept;
}

bool session_publish(const Session *session, Run *run, GError **error)
{
    bool keeps = session->options->out != NULL;
    if (keeps)
        sbom_attach(run);
    g_autoptr(GTree) files = keeps ? evidence_files_collect(run) : NULL;
    return publish(session, run->report, files, error);
}

static bool is_evidence_of(const Report *earlier, const Report *report)
{
    if (!report_only_restates(report))
        return text_equal(earlier->started_at, report->started_at);
    return earlier->verdict == VERDICT_PASS &&
           object_id_equal(&earlier->change.head, &report->change.head) &&
           object_id_equal(&earlier->change.base, &report->change.base) &&
           text_equal(earlier->policy_digest, report->policy_digest);
}

/* If the folder has the evidence of the run that made the report, none of that is lost. */
static bool publish_recalled(const Session *session, Report *report, const Policy *policy,
                             GError **error)
{
    const char *out = session->options->out;
    g_autoptr(Evidence) earlier = out != NULL ? evidence_read(out, NULL) : NULL;
    if (earlier == NULL || !is_evidence_of(earlier->report, report)) {
        g_autoptr(GTree) files = out != NULL ? evidence_files_of_policy(policy) : NULL;
        return publish(session, report, files, error);
    }
    if (report_only_restates(report))
        return publish(session, earlier->report, earlier->files, error);
    json_array_extend(report->commands, earlier->report->commands);
    FOR_EACH(StageResult, stage, report->stages) {
        const StageResult *same = report_stage(earlier->report, stage->id);
        json_object_update(stage->details, same != NULL ? same->details : NULL);
    }
    return publish(session, report, earlier->files, error);
}

static bool attach_prompt(const Session *session, GError **error)
{
    if (session->options->prompt == NULL)
        return true;
    g_autoptr(Blob) prompt =
        text_decode_take(file_read(session->options->prompt, PROMPT_SIZE_LIMIT, error), error);
    if (prompt != NULL)
        run_attach(session->run, EVIDENCE_PROMPT, prompt->bytes, prompt->size);
    return prompt != NULL;
}

/* In CI, what is uncommitted is what earlier steps left behind. */
static void note_uncommitted(const Session *session)
{
    ObjectId checked_out;
    if (session->options->worktree || session->options->post || !text_empty(g_getenv("CI")) ||
        view_checkout(session->view) == NULL ||
        !view_resolve(session->view, "HEAD", &checked_out, NULL) ||
        !object_id_equal(&checked_out, &session->change->head))
        return;
    g_autoptr(GError) cause = NULL;
    if (!worktree_differs(session->view, &checked_out,
                          &session->run->report->change.uncommitted_left_out, &cause))
        terminal_say("any uncommitted work is left out: %s", cause->message);
}

static bool judge_in_full(Session *session, ChangeKind kind, GError **error)
{
    if (!load(session, kind, error) || !attach_prompt(session, error))
        return false;
    note_uncommitted(session);
    hosting_withdraw_pass(session->hosting, session->policy);
    if (!session_run_stages(session->run, error))
        return false;
    hosting_review(session->hosting, session->run);
    return session_publish(session, session->run, error);
}

/* The report is the run's, or `recalled`. */
static const Report *reach_verdict(Session *session, ChangeKind kind, Report **recalled,
                                   GError **error)
{
    const Options *options = session->options;
    if (options->out != NULL && !evidence_check_target(options->out, error))
        return NULL;
    session->view = hosting_open_view(session->hosting, error);
    if (session->view == NULL)
        return NULL;
    const Policy *policy = NULL;
    *recalled =
        kind == CHANGE_PULL ? hosting_recall(session->hosting, session->view, &policy) : NULL;
    if (*recalled != NULL)
        return publish_recalled(session, *recalled, policy, error) ? *recalled : NULL;
    return judge_in_full(session, kind, error) ? session->run->report : NULL;
}

ExitStatus session_judge(const Options *options, ChangeKind kind, GError **error)
{
    g_autoptr(Session) session = session_new(options, error);
    if (session == NULL)
        return EXIT_NO_VERDICT;
    g_autoptr(Report) recalled = NULL;
    const Report *report = reach_verdict(session, kind, &recalled, error);
    if (report != NULL)
        return hosting_deliver(session->hosting, report, error);
    if (!error_is(*error, GATE_ERROR_CANCELLED))
        hosting_deliver_failure(session->hosting, *error);
    return EXIT_NO_VERDICT;
}
