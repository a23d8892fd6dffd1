/* The status and the comment. */
#include "gate/cli/hosting/state.h"
#include "gate/forge/ci/job_output.h"
#include "gate/forge/sticky_comment.h"
#include "gate/render/escape.h"

/* GitHub's, the smallest of the forges'. */
enum { COMMENT_SIZE_LIMIT = 65536 };

/* `selected` is NULL for all the stages. */
static char *name_status(const Hosting *hosting, const bool *selected, unsigned shard,
                         unsigned shards)
{
    EventKind kind = hosting->event.kind;
    GString *name = g_string_new(kind == EVENT_PULL || kind == EVENT_QUEUE ? "gate" : "gate/push");
    if (selected != NULL)
        g_string_append(name, "/only");
    for (StageId id = 0; selected != NULL && id < STAGE_COUNT; id++) {
        if (selected[id] && id != STAGE_SETUP)
            g_string_append_printf(name, "-%s", stage_names[id]);
    }
    if (shards > 1)
        g_string_append_printf(name, "/shard-%u-of-%u", shard, shards);
    return g_string_free(name, FALSE);
}

static bool was_left_out(const StageResult *stage)
{
    return stage == NULL || stage->not_run == NOT_RUN_LEFT_OUT;
}

char *hosting_status_name(const Hosting *hosting, const Report *report)
{
    bool selected[STAGE_COUNT];
    for (StageId id = 0; id < STAGE_COUNT; id++)
        selected[id] = !was_left_out(report_stage(report, id));
    return name_status(hosting, report->partial ? selected : NULL, report->shard.index,
                       report->shard.count);
}

bool hosting_has_comment(const Hosting *hosting, const Report *report)
{
    return hosting->event.kind == EVENT_PULL && report->shard.count <= 1;
}

static CommitState state_of(const Hosting *hosting, const Report *report)
{
    if (report->verdict == VERDICT_PASS || report->report_only)
        return STATE_SUCCESS;
    /* Nobody can approve the queue's commit, and all behind it would wait for a pending one. */
    bool can_be_approved = hosting->event.kind != EVENT_QUEUE;
    return report->verdict == VERDICT_REVIEW && can_be_approved ? STATE_PENDING : STATE_FAILURE;
}

static bool post_status(Hosting *hosting, const char *name, CommitState state,
                        const char *description, GError **error)
{
    const Event *event = &hosting->event;
    g_autoptr(GString) line = g_string_new(NULL);
    terminal_append_text(line, description);
    const CommitStatus status = {name,      event->pull.head.hex, state,
                                 line->str, event->run_url,       event->pipeline};
    return hosting->forge->kind->post_status(hosting->forge, &status, error);
}

static bool post_comment(Hosting *hosting, const Report *report, const char *name, GError **error)
{
    MarkdownOptions options = hosting_markdown_options(hosting);
    options.size_limit = COMMENT_SIZE_LIMIT - COMMENT_STATE_SIZE_LIMIT;
    g_autofree char *comment_state = comment_state_format(report, name, hosting->comment_state);
    g_autofree char *markdown = render_markdown(report, &options);
    g_autofree char *body = g_strconcat(comment_state, markdown, NULL);
    const StickyPlace place = {hosting->event.pull.number, name, &report->change.head};
    bool outdated = false;
    if (!sticky_write(hosting->forge, &place, body, &outdated, error))
        return false;
    if (outdated)
        terminal_say("pull request %u has a newer head, so its comment is left alone",
                     place.number);
    return true;
}

/* The status goes first: it is what holds the merge, and its answer tells whose the token is. */
static bool post(Hosting *hosting, const Report *report, GError **error)
{
    if (hosting_forge(hosting, error) == NULL)
        return false;
    if (hosting->token == NULL)
        return fail(error, GATE_ERROR_DENIED, "GATE_TOKEN is not set");
    if (!hosting->is_stored && hosting_target_has_changed(hosting))
        return true;
    g_autofree char *name = hosting_status_name(hosting, report);
    g_autofree char *verdict = render_verdict_line(report);
    g_autoptr(GError) cause = NULL;
    bool posted = post_status(hosting, name, state_of(hosting, report), verdict, &cause);
    if (posted)
        job_output_set("posted", "true");
    if (hosting_has_comment(hosting, report) && !error_is(cause, GATE_ERROR_NETWORK) &&
        !post_comment(hosting, report, name, posted ? &cause : NULL) && posted)
        g_prefix_error(&cause, "the status is posted, but not the comment: ");
    return cause == NULL || fail_with(error, &cause);
}

static bool is_refusal(const GError *cause)
{
    return error_is(cause, GATE_ERROR_DENIED) || error_is(cause, GATE_ERROR_NOT_FOUND);
}

static bool is_expected_refusal(const Event *event, const GError *cause)
{
    return is_refusal(cause) && event->name != NULL && !event->privileged &&
           (event->pull.from_fork || login_equal(event->pull.author.login, "dependabot[bot]"));
}

static char *explain_failure(const Hosting *hosting, const GError *cause)
{
    if (is_expected_refusal(&hosting->event, cause))
        return g_strdup("this job's token may not post, as is usual for forks and Dependabot; the "
                        "verdict is in the exit status and the job's summary");
    if (is_refusal(cause) && hosting->forge != NULL)
        return g_strdup_printf("could not post: %s\nThe token needs %s.", cause->message,
                               hosting->forge->kind->token_needs);
    if (hosting->is_stored)
        return g_strdup_printf("could not post: %s", cause->message);
    const char *out = hosting->options->out;
    return g_strdup_printf(
        "could not post: %s\nThe verdict stands; %s`gate post %s` posts it later.", cause->message,
        out != NULL ? "" : "with --out DIR, ", out ?: "DIR");
}

/* The author can write a comment at will. With an approval standing, the run that it starts would
 * replace the failure of a run that had the tests with a pass that has none. */
static bool would_hide_a_fuller_run(const Hosting *hosting, const Report *report)
{
    if (hosting->refusal == NULL || !text_equal(hosting->event.name, "issue_comment"))
        return false;
    FOR_EACH(const StageResult, stage, report->stages) {
        if (stage->status == STATUS_ERROR)
            return report->verdict == VERDICT_PASS;
    }
    return false;
}

ExitStatus hosting_deliver(Hosting *hosting, const Report *report, GError **error)
{
    if (would_hide_a_fuller_run(hosting, report)) {
        fail(error, GATE_ERROR_DENIED,
             "a comment cannot pass a fork's change, since its commands did not run here; nothing "
             "was posted, so run the pull request's own job again");
        return EXIT_NO_VERDICT;
    }
    const MarkdownOptions markdown = hosting_markdown_options(hosting);
    job_output_show(report, &markdown);
    job_output_set("verdict", verdict_names[report->verdict]);
    g_autoptr(GError) cause = NULL;
    if (!hosting->options->post || post(hosting, report, &cause))
        return report_exit_status(report);
    g_autofree char *explanation = explain_failure(hosting, cause);
    if (hosting->is_stored && !is_expected_refusal(&hosting->event, cause)) {
        fail(error, cause->code, "%s", explanation);
        return EXIT_NO_VERDICT;
    }
    terminal_say("%s", explanation);
    return report_exit_status(report);
}

static bool post_without_verdict(Hosting *hosting, CommitState state, const char *description,
                                 GError **error)
{
    const Options *options = hosting->options;
    if (!options->post || hosting->is_stored || hosting->token == NULL ||
        !object_id_is_set(&hosting->event.pull.head) || hosting_forge(hosting, NULL) == NULL)
        return true;
    g_autofree char *name = name_status(hosting, options->only_given ? options->selected : NULL,
                                        options->shard_index, options->shard_count);
    return post_status(hosting, name, state, description, error);
}

/* If this fails, so will the verdict's own status, and that one says why. */
void hosting_withdraw_pass(Hosting *hosting, const Policy *policy)
{
    if (hosting->event.invalidates_pass && policy->mode != MODE_REPORT)
        post_without_verdict(hosting, STATE_PENDING, "Judging again", NULL);
}

void hosting_deliver_failure(Hosting *hosting, const GError *cause)
{
    g_autofree char *description = g_strconcat("No verdict: ", cause->message, NULL);
    g_autoptr(GError) refusal = NULL;
    if (!post_without_verdict(hosting, STATE_ERROR, description, &refusal))
        terminal_say("could not post the status: %s", refusal->message);
}
