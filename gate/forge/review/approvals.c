#include "gate/forge/review/approvals.h"

#include "gate/base/timestamp.h"
#include "gate/forge/review/decisions.h"
#include "gate/forge/review/directive.h"
#include "gate/forge/review/entitlement.h"

/* Anyone can write a comment. */
enum { REMARK_LIMIT = 50 };

/* One approval, or one comment under `review.self`. */
typedef struct {
    const char *key, *by, *at;
    bool is_current; /* it was given for this very head */
} Decision;

void approvals_remark(ApprovalSearch *search, const char *format, ...)
{
    g_autofree char *text = FORMATTED(format);
    if (search->remarks->len < REMARK_LIMIT && !list_has_string(search->remarks, text))
        g_ptr_array_add(search->remarks, g_steal_pointer(&text));
}

bool approvals_find_authors(ApprovalSearch *search, GError **error)
{
    Forge *forge = search->forge;
    search->has_authors = search->has_authors ||
                          forge->kind->find_authors(forge, search->pull, search->authors, error);
    return search->has_authors;
}

static const Finding *find_finding(const ApprovalSearch *search, const char *fingerprint)
{
    return g_tree_lookup(search->by_fingerprint, fingerprint);
}

/* Whether the finding is there, and nobody has overridden it. */
static bool still_holds(const ApprovalSearch *search, const char *fingerprint)
{
    return find_finding(search, fingerprint) != NULL &&
           !string_map_has(search->overridden, fingerprint);
}

static bool lasts(const ApprovalSearch *search, const Decision *decision, const char *fingerprint)
{
    const Finding *finding = find_finding(search, fingerprint);
    if (!search->approvers.lasts || finding == NULL)
        return search->approvers.lasts && search->findings == NULL;
    return shown_keeps_subject(search->shown, decision->key, finding) ||
           (search->is_queued && shown_has_lifted(search->shown, finding));
}

static void refuse_override(ApprovalSearch *search, const char *by, const char *why)
{
    approvals_remark(search, "%s's override does not count: %s", by, why);
}

static void add_overrides(ApprovalSearch *search, const Decision *decision,
                          const GPtrArray *directives)
{
    FOR_EACH(const Directive, directive, directives) {
        const char *fingerprint = directive->subject;
        if (directive->kind != DIRECTIVE_OVERRIDE)
            continue;
        if (!decision->is_current && !lasts(search, decision, fingerprint)) {
            if (still_holds(search, fingerprint))
                refuse_override(
                    search, decision->by,
                    search->approvers.lasts
                        ? "it is of an earlier commit, and what it was about has changed"
                        : "it is of an earlier commit");
        } else if (find_finding(search, fingerprint) == NULL && search->findings != NULL) {
            approvals_remark(search,
                             "%s's override does nothing: no finding has the fingerprint %s",
                             decision->by, fingerprint);
        } else if (!text_empty(directive->reason)) {
            if (string_map_add(search->overridden, fingerprint))
                approval_add(search->approvals, decision->by, decision->at, fingerprint,
                             directive->reason);
        } else if (still_holds(search, fingerprint)) {
            refuse_override(search, decision->by, "it gives no reason");
        }
    }
}

static bool is_kept(const ApprovalSearch *search, const char *key)
{
    return search->approvers.lasts && shown_keeps_approval(search->shown, key);
}

static void add_acceptance(ApprovalSearch *search, const Decision *decision, const char *reason)
{
    Approval *approval = approval_add(search->approvals, decision->by, decision->at, NULL, reason);
    shown_find_accepted(search->shown, decision->key, search->findings, approval->accepts);
}

/* After "Update branch" or a rebase, GitHub may give an old approval the new head's id. */
static const char *explain_age(const ApprovalSearch *search, const Review *review)
{
    if (!object_id_equal(&review->commit, &search->pull->head))
        return "it is of an earlier commit";
    return authors_predates_head(search->authors, review->at) ? "it is older than the head commit"
                                                              : NULL;
}

/* Anyone with write access can edit a review, the change's author included. */
static bool check_overrides(ApprovalSearch *search, const Review *review, GError **error)
{
    const ForgeKind *kind = search->forge->kind;
    g_autofree char *key = decisions_key_of_review(review);
    const Decision decision = {key, review->author.login, review->at,
                               explain_age(search, review) == NULL};
    g_autoptr(GPtrArray) directives = directives_parse(review->body);
    bool edited = false;
    if (directives->len > 0 && kind->find_foreign_edit != NULL &&
        !kind->find_foreign_edit(search->forge, review, &edited, error))
        return false;
    if (edited)
        refuse_override(search, decision.by, "someone else edited the approval; approve again");
    else if (directives->len > 0)
        add_overrides(search, &decision, directives);
    else if (decision.is_current && directives_mention_override(review->body))
        refuse_override(search, decision.by,
                        "it must be a line of its own that names a fingerprint, outside any quote "
                        "or code block");
    return true;
}

static bool has_overrides(const Stand *stand)
{
    FOR_EACH(const Review, review, stand) {
        if (directives_mention_override(review->body))
            return true;
    }
    return false;
}

static bool refuse_approval(ApprovalSearch *search, const Review *review, const char *why)
{
    approvals_remark(search, "%s's approval does not count: %s", review->author.login, why);
    return true;
}

static bool has_kept_approval(const ApprovalSearch *search, const Stand *stand)
{
    FOR_EACH(const Review, review, stand) {
        g_autofree char *key = decisions_key_of_review(review);
        if (review->approved_once && is_kept(search, key))
            return true;
    }
    return false;
}

/* NULL if an approval of this person's may accept something. */
static const char *explain_lapse(const ApprovalSearch *search, const Stand *stand)
{
    const Review *latest = stand->pdata[0];
    g_autofree char *key = decisions_key_of_review(latest);
    if (has_kept_approval(search, stand))
        return NULL;
    return explain_age(search, latest)
               ?: (shown_has_voided(search->shown, key) ? "a push has voided it" : NULL);
}

static void accept_for(ApprovalSearch *search, const Stand *stand)
{
    const Review *latest = stand->pdata[0];
    Approval *approval =
        approval_add(search->approvals, latest->author.login, latest->at, NULL, NULL);
    FOR_EACH(const Review, review, stand) {
        g_autofree char *key = decisions_key_of_review(review);
        if (review->approved_once &&
            (search->approvers.lasts || explain_age(search, review) == NULL))
            shown_find_accepted(search->shown, key, search->findings, approval->accepts);
    }
}

/* Approving again takes nothing back. */
static bool check_stand(ApprovalSearch *search, const Stand *stand, GError **error)
{
    const Review *latest = stand->pdata[0];
    if (explain_lapse(search, stand) != NULL && !has_overrides(stand))
        return refuse_approval(search, latest, explain_lapse(search, stand));
    const char *refusal = NULL;
    if (!entitlement_check_reviewer(search, latest, &refusal, error))
        return false;
    if (refusal != NULL)
        return refuse_approval(search, latest, refusal);

    FOR_EACH(const Review, review, stand) {
        if (!check_overrides(search, review, error))
            return false;
    }
    /* The authors tell when the head arrived, so this may have changed. */
    const char *lapse = explain_lapse(search, stand);
    if (lapse == NULL)
        accept_for(search, stand);
    else if (!has_overrides(stand) || finding_list_needs_review(search->findings))
        refuse_approval(search, latest, lapse);
    return true;
}

static const Directive *find_acceptance(const GPtrArray *directives, const char *head)
{
    FOR_EACH(const Directive, directive, directives) {
        if (directive->kind == DIRECTIVE_ACCEPT && text_equal(directive->subject, head))
            return directive;
    }
    return NULL;
}

static bool names(const Comment *comment, const char *head)
{
    return head != NULL && strcasestr(comment->body, head) != NULL;
}

static bool refuse_comment(ApprovalSearch *search, const Comment *comment, const char *why)
{
    approvals_remark(search, "%s's comment of %s does not count: %s", comment->author.login,
                     comment->at ?: "an unknown time", why);
    return true;
}

/* A short id would not do: whoever pushes the branch can make another commit that shares it. */
static bool check_own_comment(ApprovalSearch *search, const Comment *comment,
                              const GPtrArray *directives, GError **error)
{
    g_autofree char *key = decisions_key_of_comment(comment);
    const Decision decision = {key, comment->author.login, comment->at,
                               names(comment, search->pull->head.hex)};
    const char *head =
        decision.is_current ? search->pull->head.hex : shown_head_of(search->shown, key);
    if (!names(comment, head) && search->findings != NULL)
        return refuse_comment(search, comment, "it does not name the head commit in full");
    const char *refusal = NULL;
    if (!entitlement_check_commenter(search, comment, &refusal, error))
        return false;
    if (refusal != NULL)
        return refuse_comment(search, comment, refusal);

    const Directive *acceptance = find_acceptance(directives, head);
    if (acceptance != NULL && (decision.is_current || is_kept(search, key)))
        add_acceptance(search, &decision,
                       text_empty(acceptance->reason) ? "accepted their own change"
                                                      : acceptance->reason);
    else if (acceptance != NULL && finding_list_needs_review(search->findings))
        refuse_comment(search, comment, "it is of an earlier commit");
    add_overrides(search, &decision, directives);
    return true;
}

static void explain_misplaced(ApprovalSearch *search, const char *by, const GPtrArray *directives,
                              const char *why)
{
    FOR_EACH(const Directive, directive, directives) {
        if (directive->kind == DIRECTIVE_OVERRIDE && still_holds(search, directive->subject))
            refuse_override(search, by, why);
    }
    if (find_acceptance(directives, search->pull->head.hex) != NULL)
        approvals_remark(search,
                         "%s's `gate: accept` does not count: that is for an author's comment "
                         "under `review.self`, and others approve",
                         by);
}

static bool has_stand(const GPtrArray *stands, const Person *person)
{
    FOR_EACH(const Stand, stand, stands) {
        if (login_equal(((const Review *)stand->pdata[0])->author.login, person->login))
            return true;
    }
    return false;
}

static bool check_comment(ApprovalSearch *search, const Comment *comment, const GPtrArray *stands,
                          GError **error)
{
    g_autoptr(GPtrArray) directives = directives_parse(comment->body);
    const char *by = comment->author.login;
    const char *authorship = NULL;
    if (search->approvers.self &&
        !entitlement_find_authorship(search, &comment->author, &authorship, error))
        return false;
    if (authorship != NULL)
        return check_own_comment(search, comment, directives, error);
    if (login_equal(by, search->pull->author.login))
        explain_misplaced(search, by, directives, "they are the author");
    else if (!search->forge->kind->overrides_in_comments)
        explain_misplaced(search, by, directives, "it is in a comment; put it in an approval");
    else if (comment->edited)
        explain_misplaced(search, by, directives, "its comment was edited; write a new one");
    else if (!has_stand(stands, &comment->author))
        explain_misplaced(search, by, directives, "they have to approve as well");
    return true;
}

static void note_those_of(const ApprovalSearch *search, const char *head, Shown **shown,
                          gint64 since)
{
    g_autoptr(GPtrArray) stands = decisions_list_stands(search->reviews);
    FOR_EACH(const Stand, stand, stands) {
        FOR_EACH(const Review, review, stand) {
            g_autofree char *key = decisions_key_of_review(review);
            if (head == NULL || text_equal(review->commit.hex, head))
                shown_note_approval(shown, key,
                                    head == NULL || timestamp_parse(review->at) < since);
        }
    }
    g_autoptr(GPtrArray) directed = decisions_list_directed(search->comments);
    FOR_EACH(const Comment, comment, search->approvers.self ? directed : NULL) {
        g_autofree char *key = decisions_key_of_comment(comment);
        if (names(comment, head))
            shown_note_approval(shown, key, timestamp_parse(comment->at) < since);
    }
}

/* Those that do not count are noted too, or one that comes to count would seem to be new. */
void approvals_note(const ApprovalSearch *search, Shown **shown, gint64 since)
{
    const ObjectId *head = &search->pull->head;
    g_autofree char *last = g_strdup(shown_last_head(*shown));
    if (last != NULL && !text_equal(last, head->hex)) {
        note_those_of(search, last, shown, since);
        shown_open_head(*shown, head);
    }
    note_those_of(search, head->hex, shown, since);
    note_those_of(search, NULL, shown, since);
}

bool approvals_collect(ApprovalSearch *search, GError **error)
{
    const Pull *pull = search->pull;
    if (pull->author.login == NULL)
        return fail(error, GATE_ERROR_INPUT, "the forge does not say who wrote #%u", pull->number);
    authors_add_opener(search->authors, pull);
    g_autoptr(GTree) overridden = search->overridden = string_map_new(NULL);
    g_autoptr(GTree) by_fingerprint = search->by_fingerprint = string_map_new(NULL);
    FOR_EACH(Finding, finding, search->findings)
        string_map_put(by_fingerprint, finding->fingerprint ?: "", finding);
    g_autoptr(GPtrArray) stands = decisions_list_stands(search->reviews);
    FOR_EACH(const Stand, stand, stands) {
        if (!check_stand(search, stand, error))
            return false;
    }
    g_autoptr(GPtrArray) directed = decisions_list_directed(search->comments);
    FOR_EACH(const Comment, comment, directed) {
        if (!check_comment(search, comment, stands, error))
            return false;
    }
    FOR_EACH(const Review, review, search->reviews) {
        g_autoptr(GPtrArray) directives = directives_parse(review->body);
        if (review->only_comments && review->author.login != NULL)
            explain_misplaced(search, review->author.login, directives,
                              "its review only comments; put it in an approval");
    }
    return true;
}
