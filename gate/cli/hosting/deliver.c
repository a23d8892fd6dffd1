/* Hands the verdict to the CI runner and the forge, and says what became of that. */
#include "gate/cli/hosting/status.h"
#include "gate/forge/ci/job_output.h"
#include "gate/render/escape.h"

static CommitState state_of(const Hosting *hosting, const Report *report)
{
    if (report->verdict == VERDICT_PASS || report->report_only)
        return STATE_SUCCESS;
    /* Nobody can approve the queue's commit, and all behind it would wait for a pending one. */
    bool can_be_approved = hosting->event.kind != EVENT_QUEUE;
    return report->verdict == VERDICT_REVIEW && can_be_approved ? STATE_PENDING : STATE_FAILURE;
}

static bool post(Hosting *hosting, const Report *report, GError **error)
{
    if (hosting_forge(hosting, error) == NULL)
        return false;
    const char *hint = hosting->event.pull.from_fork ? NULL : hosting->forge->kind->token_hint;
    if (hosting->token == NULL)
        return fail(error, GATE_ERROR_DENIED, "GATE_TOKEN is not set%s%s", hint != NULL ? "; " : "",
                    hint ?: "");
    g_autofree char *verdict = render_verdict_line(report);
    const Notice notice = {report, state_of(hosting, report), verdict};
    bool posted = false;
    bool whole = hosting_post(hosting, &notice, &posted, error);
    if (posted)
        job_output_set("posted", "true");
    return whole;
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

/* The author can write a comment at will. The run that it starts has no tests, so it must not pass,
 * nor soften what a run that had them has posted. */
static bool would_hide_a_fuller_run(const Hosting *hosting, const Report *report)
{
    if (hosting->refusal == NULL || !text_equal(hosting->event.name, "issue_comment"))
        return false;
    const CommentState *last = hosting->decisions.last;
    bool is_judged = last != NULL && object_id_equal(&last->head, &report->change.head);
    FOR_EACH(const StageResult, stage, report->stages) {
        if (stage->status == STATUS_ERROR)
            return report->verdict == VERDICT_PASS ||
                   (report->verdict == VERDICT_REVIEW && is_judged);
    }
    return false;
}

/* A hold is worth posting whatever the forge would have said. A pass is not. */
static bool check_still_holds(Hosting *hosting, const Report *report, bool *may_post,
                              GError **error)
{
    g_autoptr(GError) cause = NULL;
    TargetCheck target = hosting_check_target(hosting, report, &cause);
    *may_post = target != TARGET_CHANGED;
    if (target == TARGET_SAME)
        return true;
    if (report_exit_status(report) != EXIT_PASS) {
        if (target == TARGET_CHANGED)
            terminal_say("%s", cause->message);
        return true;
    }
    if (target == TARGET_CHANGED)
        return fail_with(error, &cause);
    g_prefix_error(&cause, "cannot confirm the pull request's target and labels: ");
    hosting_deliver_failure(hosting, cause);
    const char *out = hosting->options->out;
    return fail(error, cause->code, "%s\nRun gate again, or %s`gate post %s`.", cause->message,
                out != NULL ? "" : "with --out DIR, ", out ?: "DIR");
}

ExitStatus hosting_deliver(Hosting *hosting, const Report *report, GError **error)
{
    FOR_EACH(const char, remark, hosting->decisions.remarks)
        terminal_say("%s", remark);
    if (would_hide_a_fuller_run(hosting, report)) {
        fail(error, GATE_ERROR_DENIED,
             "a comment cannot pass a fork's change, since its commands did not run here; nothing "
             "was posted, so run the pull request's own job again");
        return EXIT_NO_VERDICT;
    }
    bool may_post = false;
    if (!check_still_holds(hosting, report, &may_post, error))
        return EXIT_NO_VERDICT;
    const MarkdownOptions markdown = hosting_markdown_options(hosting);
    job_output_show(report, &markdown);
    job_output_set("verdict", verdict_names[report->verdict]);
    g_autoptr(GError) cause = NULL;
    if (!hosting->options->post || !may_post || post(hosting, report, &cause))
        return report_exit_status(report);
    g_autofree char *explanation = explain_failure(hosting, cause);
    if (hosting->is_stored && !is_expected_refusal(&hosting->event, cause)) {
        fail(error, cause->code, "%s", explanation);
        return EXIT_NO_VERDICT;
    }
    terminal_say("%s", explanation);
    return report_exit_status(report);
}

bool hosting_post_without_verdict(Hosting *hosting, CommitState state, const char *description,
                                  GError **error)
{
    const Options *options = hosting->options;
    if (!options->post || hosting->is_stored || hosting->token == NULL ||
        !object_id_is_set(&hosting->event.pull.head) || hosting_forge(hosting, NULL) == NULL)
        return true;
    bool posted = false;
    return hosting_post(hosting, &(Notice){NULL, state, description}, &posted, error);
}

/* If this fails, so will the verdict's own status, and that one says why. */
void hosting_withdraw_pass(Hosting *hosting, const Policy *policy)
{
    if (hosting->event.invalidates_pass && policy->mode != MODE_REPORT)
        hosting_post_without_verdict(hosting, STATE_PENDING, "Judging again", NULL);
}

void hosting_deliver_failure(Hosting *hosting, const GError *cause)
{
    g_autofree char *description = g_strconcat("No verdict: ", cause->message, NULL);
    g_autoptr(GError) refusal = NULL;
    if (!hosting_post_without_verdict(hosting, STATE_ERROR, description, &refusal))
        terminal_say("could not post: %s", refusal->message);
}
