/* What people have decided about the head, and which findings they had been shown. */
#include "gate/base/timestamp.h"
#include "gate/cli/hosting/status.h"
#include "gate/core/conclusion.h"
#include "gate/forge/review/approvals.h"
#include "gate/forge/shared_comment.h"
#include "gate/render/escape.h"

bool hosting_has_pull(const Hosting *hosting)
{
    EventKind kind = hosting->event.kind;
    return (kind == EVENT_PULL || kind == EVENT_QUEUE) && hosting->event.pull.number > 0;
}

static bool can_ask_for_approvals(const Hosting *hosting)
{
    return hosting_has_pull(hosting) && hosting->token != NULL;
}

/* The event's own, or `loaded`: the queue's event, and GitLab's, do not name the author. */
static const Pull *find_pull(Hosting *hosting, Pull *loaded, GError **error)
{
    const Event *event = &hosting->event;
    Forge *forge = hosting_forge(hosting, error);
    if (forge != NULL && event->kind == EVENT_PULL && event->pull.author.login != NULL)
        return &event->pull;
    if (forge == NULL || !forge->kind->load_pull(forge, event->pull.number, loaded, error))
        return NULL;
    /* A push takes a pull request out of the queue, so there its present head is the queued one. */
    if (event->kind == EVENT_PULL)
        loaded->head = event->pull.head;
    return loaded;
}

static ApprovalSearch start_search(const Hosting *hosting, const Policy *policy, const Pull *pull,
                                   ApprovalList *approvals, GPtrArray *remarks)
{
    return (ApprovalSearch){
        .forge = hosting->forge,
        .pull = pull,
        .approvers = {policy->review.owners, policy->review.self},
        .authors = hosting->authors,
        .approvals = approvals,
        .remarks = remarks,
    };
}

const ApprovalList *hosting_early_approvals(Hosting *hosting, const Policy *policy)
{
    if (hosting->early_approvals != NULL || !can_ask_for_approvals(hosting))
        return hosting->early_approvals;
    hosting->early_approvals = approval_list_new();
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    g_auto(Pull) loaded = {0};
    const Pull *pull = find_pull(hosting, &loaded, NULL);
    ApprovalSearch search = start_search(hosting, policy, pull, hosting->early_approvals, remarks);
    if (pull != NULL)
        approvals_collect(&search, NULL);
    return hosting->early_approvals;
}

/* A shard has no comment, and goes by the whole's. The queue's jobs need not be the matrix's. */
static bool read_last_comment(Hosting *hosting, const Report *report, const Pull *pull,
                              GError **error)
{
    g_auto(StatusNames) names = status_names_of(hosting, report);
    const StickyPlace place = {pull->number, names.whole, &pull->head};
    g_autofree char *body = NULL;
    if (!sticky_read(hosting->forge, &place, &body, error))
        return false;
    CommentState *state = NULL;
    if (names.variant != NULL)
        state = shared_comment_find(body, names.variant);
    if (state == NULL && hosting->event.kind == EVENT_QUEUE)
        state = shared_comment_find(body, NULL);
    hosting->comment_state = state ?: comment_state_parse(body ?: "");
    return true;
}

/* Sets `since` to when the first status with the record's seal was posted. */
static bool check_seal(const ApprovalSearch *search, const CommentState *state, bool *sealed,
                       gint64 *since, GError **error)
{
    Forge *forge = search->forge;
    g_autoptr(StatusList) statuses = forge->kind->list_statuses(forge, state->head.hex, error);
    StatusTag wanted = {0};
    shown_seal(state->shown, &wanted);
    FOR_EACH(const PostedStatus, status, statuses) {
        const StatusTag tag = status_tag_of(status);
        if (tag.pull != search->pull->number || !text_equal(tag.seal, wanted.seal) ||
            !login_equal(status->name, state->status_name))
            continue;
        *sealed = true;
        *since = timestamp_parse(status->at);
    }
    return statuses != NULL;
}

static bool load_shown(Hosting *hosting, ApprovalSearch *search, GError **error)
{
    const CommentState *state = hosting->comment_state;
    bool has_record =
        state != NULL && state->shown != NULL && object_id_equal(&state->head, &search->pull->head);
    bool trusted = has_record && !search->forge->kind->writers_edit_comments;
    if (has_record && !trusted && !check_seal(search, state, &trusted, &search->shown_since, error))
        return false;
    if (trusted)
        hosting->shown = json_deep_copy(state->shown);
    else if (has_record)
        terminal_say("gate's comment has been edited, so approvals have to be given again");
    search->shown = &hosting->shown;
    return true;
}

/* Overrides name their findings, so they count even if the record cannot be read. */
static bool collect(Hosting *hosting, const Policy *policy, const Report *report,
                    ApprovalList *approvals, GPtrArray *remarks, GError **error)
{
    g_auto(Pull) loaded = {0};
    const Pull *pull = find_pull(hosting, &loaded, error);
    if (pull == NULL)
        return false;
    ApprovalSearch search = start_search(hosting, policy, pull, approvals, remarks);
    search.findings = report->findings;
    g_autoptr(GError) cause = NULL;
    bool has_record =
        read_last_comment(hosting, report, pull, &cause) && load_shown(hosting, &search, &cause);
    if (verdict_of(report->findings) == VERDICT_PASS && hosting->shown == NULL)
        return true;
    bool collected = approvals_collect(&search, error);
    hosting->shown_is_current = has_record && search.listed;
    return collected && (has_record || fail_with(error, &cause));
}

static void withhold_from_doubt(ApprovalList *approvals, const Report *report)
{
    FOR_EACH(const Finding, finding, report->findings) {
        FOR_EACH(Approval, approval, hosting_is_doubt(finding) ? approvals : NULL) {
            g_tree_remove(approval->accepts, finding->fingerprint);
            if (text_equal(approval->fingerprint, finding->fingerprint))
                text_set(&approval->fingerprint, "");
        }
    }
}

static void warn_of_unused_overrides(const ApprovalList *approvals, const Report *report)
{
    FOR_EACH(const Approval, approval, approvals) {
        bool used = approval->fingerprint == NULL;
        FOR_EACH(const Finding, finding, report->findings)
            used = used || text_equal(finding->fingerprint, approval->fingerprint);
        if (!used)
            terminal_say("%s's override does nothing: no finding has the fingerprint %s",
                         approval->by, approval->fingerprint);
    }
}

static void explain_early_approvals(Hosting *hosting, const ApprovalList *approvals,
                                    const Report *report)
{
    size_t count = 0;
    FOR_EACH(const Finding, finding, report->findings)
        count += finding->action == ACTION_REVIEW && !finding->stage_not_run &&
                 !hosting_is_doubt(finding);
    FOR_EACH(const Approval, approval, approvals) {
        if (count == 0 || approval->fingerprint != NULL)
            continue;
        terminal_say("%s's approval does not accept %zu finding%s that had not been posted when "
                     "it was given; approve again once gate's comment shows them, or override "
                     "each by its fingerprint",
                     approval->by, count, plural(count));
        text_set(&hosting->outrun_by, approval->by);
    }
}

/* They are asked for again: one may have been given or withdrawn while the tests ran. */
void hosting_apply_approvals(Hosting *hosting, const Policy *policy, Report *report)
{
    g_autoptr(ApprovalList) approvals = approval_list_new();
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) cause = NULL;
    approvals_apply(NULL, report->findings);
    bool is_wanted = hosting->options->post || verdict_of(report->findings) != VERDICT_PASS;
    if (can_ask_for_approvals(hosting) && is_wanted &&
        !collect(hosting, policy, report, approvals, remarks, &cause))
        terminal_say("cannot read all the approvals, so some may not count yet: %s",
                     cause->message);
    FOR_EACH(const char, remark, remarks)
        terminal_say("%s", remark);
    warn_of_unused_overrides(approvals, report);
    withhold_from_doubt(approvals, report);
    approvals_apply(approvals, report->findings);
    report_conclude(report, policy->known_rules);
    if (hosting->shown_is_current)
        explain_early_approvals(hosting, approvals, report);

    g_clear_pointer(&report->fixed, g_strfreev);
    if (hosting->options->post && hosting->comment_state != NULL &&
        hosting_has_comment(hosting, report))
        report->fixed = comment_state_find_fixed(hosting->comment_state, report);
}
