#include "gate/cli/hosting/decisions.h"

#include "gate/cli/hosting/shown_record.h"
#include "gate/cli/hosting/status.h"
#include "gate/core/conclusion.h"
#include "gate/forge/review/approvals.h"
#include "gate/forge/review/decisions.h"
#include "gate/forge/shared_comment.h"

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

static Approvers approvers_of(const Policy *policy)
{
    return (Approvers){policy->review.owners, policy->review.self, !policy->review.dismiss_stale};
}

/* Who is an author, and what has changed, is known only later. One too many costs only time. */
const ApprovalList *hosting_early_approvals(Hosting *hosting, const Policy *policy)
{
    if (hosting->early_approvals != NULL || !can_ask_for_approvals(hosting))
        return hosting->early_approvals;
    hosting->early_approvals = approval_list_new();
    g_auto(Pull) loaded = {0};
    const Pull *pull = find_pull(hosting, &loaded, NULL);
    Forge *forge = hosting->forge;
    g_autoptr(ReviewList) reviews =
        pull != NULL ? forge->kind->list_reviews(forge, pull, NULL) : NULL;
    if (reviews == NULL)
        return hosting->early_approvals;
    g_autoptr(CommentList) comments =
        policy->review.self ? forge->kind->list_comments(forge, pull->number, NULL) : NULL;
    g_autoptr(Authors) authors = authors_copy(hosting->authors);
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    ApprovalSearch search = {
        .forge = forge,
        .pull = pull,
        .approvers = approvers_of(policy),
        .reviews = reviews,
        .comments = comments,
        .authors = authors,
        .has_authors = !policy->review.self,
        .approvals = hosting->early_approvals,
        .remarks = remarks,
    };
    approvals_collect(&search, NULL);
    return hosting->early_approvals;
}

/* A shard has no comment, and goes by the whole's. The queue's jobs need not be the matrix's. */
static CommentState *find_last_state(Hosting *hosting, const Report *report)
{
    Decisions *decisions = &hosting->decisions;
    g_auto(StatusNames) names = status_names_of(hosting, report);
    const StickyPlace place = {decisions->pull->number, names.whole, &decisions->pull->head};
    decisions->comment = sticky_find(hosting->forge, decisions->comments, &place);
    const char *body = decisions->comment != NULL ? decisions->comment->body : NULL;
    CommentState *state = NULL;
    if (names.variant != NULL)
        state = shared_comment_find(body, names.variant);
    if (state == NULL && hosting->event.kind == EVENT_QUEUE)
        state = shared_comment_find(body, NULL);
    return state ?: comment_state_parse(body ?: "");
}

void hosting_read_decisions(Hosting *hosting, const Report *report)
{
    Decisions *decisions = &hosting->decisions;
    const Pull *pull = decisions->pull =
        find_pull(hosting, &decisions->loaded, &decisions->failure);
    if (pull == NULL)
        return;
    Forge *forge = hosting->forge;
    decisions->comments = forge->kind->list_comments(forge, pull->number, &decisions->failure);
    decisions->last = find_last_state(hosting, report);
    decisions->reviews = forge->kind->list_reviews(
        forge, pull, decisions->failure == NULL ? &decisions->failure : NULL);
    if (decisions->failure == NULL)
        decisions->digest = decisions_digest(decisions->reviews, decisions->comments);
}

void hosting_forget_decisions(Hosting *hosting)
{
    Decisions *decisions = &hosting->decisions;
    pull_clear(&decisions->loaded);
    g_clear_pointer(&decisions->reviews, g_ptr_array_unref);
    g_clear_pointer(&decisions->comments, g_ptr_array_unref);
    g_clear_error(&decisions->failure);
    g_free(decisions->digest);
    g_clear_pointer(&decisions->last, comment_state_free);
    json_decref(decisions->shown);
    g_clear_pointer(&decisions->authors, authors_free);
    g_clear_pointer(&decisions->approvals, g_ptr_array_unref);
    g_clear_pointer(&decisions->remarks, g_ptr_array_unref);
    *decisions = (Decisions){0};
}

/* They are known now; after a merge by a reviewer, the forge could no longer tell them apart. */
static void note_authors(Hosting *hosting, ApprovalSearch *search)
{
    Decisions *decisions = &hosting->decisions;
    if (hosting->options->post && decisions->shown_is_current &&
        shown_settled_authors(decisions->shown) == NULL && approvals_find_authors(search, NULL))
        shown_note_authors(&decisions->shown, authors_to_json(search->authors));
}

/* Overrides name their findings, so they count even if the record cannot be read. */
static bool collect(Hosting *hosting, const Report *report, ApprovalSearch *search, GError **error)
{
    Decisions *decisions = &hosting->decisions;
    if (decisions->pull == NULL)
        hosting_read_decisions(hosting, report);
    if (verdict_of(report->findings) == VERDICT_PASS && !shown_record_is_of_head(decisions))
        return true;
    search->forge = hosting->forge;
    search->pull = decisions->pull;
    search->reviews = decisions->reviews;
    search->comments = decisions->comments;
    g_autoptr(GError) cause = decisions->failure != NULL ? g_error_copy(decisions->failure) : NULL;
    if (cause == NULL)
        decisions->shown_is_current = shown_record_load(hosting, report, search, &cause);
    if (search->reviews != NULL && !approvals_collect(search, error))
        return false;
    note_authors(hosting, search);
    return cause == NULL || fail_with(error, &cause);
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

static bool overrides_any(const ApprovalList *approvals, const char *by)
{
    FOR_EACH(const Approval, approval, approvals) {
        if (approval->fingerprint != NULL && text_equal(approval->by, by))
            return true;
    }
    return false;
}

/* Approvals that count, and still leave the change held. */
static void explain_shortfall(const Hosting *hosting, ApprovalSearch *search, const Report *report)
{
    size_t count = 0;
    FOR_EACH(const Finding, finding, hosting->decisions.shown_is_current ? report->findings : NULL)
        count += finding->action == ACTION_REVIEW && !finding->stage_not_run &&
                 !hosting_is_doubt(finding);
    bool is_explained = search->remarks->len > 0;
    FOR_EACH(const Approval, approval, search->approvals) {
        if (approval->fingerprint != NULL)
            continue;
        if (report->verdict == VERDICT_BLOCK && !is_explained &&
            !overrides_any(search->approvals, approval->by))
            approvals_remark(search, "%s's approval does not lift a block; that takes an override",
                             approval->by);
        else if (count > 0)
            approvals_remark(search,
                             "%s's approval does not accept %zu finding%s that had not been posted "
                             "when it was given; approve this commit again",
                             approval->by, count, plural(count));
    }
}

/* They are asked for after the stages: one may have been given or withdrawn while the tests ran. */
void hosting_apply_approvals(Hosting *hosting, const Policy *policy, Report *report)
{
    Decisions *decisions = &hosting->decisions;
    ApprovalSearch search = {
        .approvers = approvers_of(policy),
        .authors = decisions->authors = authors_copy(hosting->authors),
        .is_queued = hosting->event.kind == EVENT_QUEUE,
        .findings = report->findings,
        .approvals = decisions->approvals = approval_list_new(),
        .remarks = decisions->remarks = g_ptr_array_new_with_free_func(g_free),
    };
    g_autoptr(GError) cause = NULL;
    approvals_apply(NULL, report->findings);
    bool is_wanted = hosting->options->post || verdict_of(report->findings) != VERDICT_PASS;
    if (can_ask_for_approvals(hosting) && is_wanted && !collect(hosting, report, &search, &cause))
        approvals_remark(&search, "cannot read all the approvals, so some may not count yet: %s",
                         cause->message);
    withhold_from_doubt(search.approvals, report);
    approvals_apply(search.approvals, report->findings);
    if (!report_only_restates(report))
        report_conclude(report, policy->known_rules);
    explain_shortfall(hosting, &search, report);

    g_clear_pointer(&report->fixed, g_strfreev);
    if (hosting->options->post && decisions->last != NULL && hosting_has_comment(hosting, report))
        report->fixed = comment_state_find_fixed(decisions->last, report);
}
