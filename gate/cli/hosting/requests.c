/* Asks the owners for the review: once, and again only if a push has voided the one they gave. */
#include "gate/cli/hosting/review.h"
#include "gate/render/escape.h"

/* As many as GitHub takes. */
enum { REQUEST_LIMIT = 15 };

typedef enum { REVIEWED_NOTHING, REVIEWED_EARLIER, REVIEWED_THIS } Reviewed;

static Reviewed find_reviewed(const Decisions *decisions, const char *login)
{
    bool approves = false;
    bool overrides = false;
    FOR_EACH(const Approval, approval, decisions->approvals) {
        if (login_equal(approval->by, login))
            *(approval->fingerprint != NULL ? &overrides : &approves) = true;
    }
    Reviewed reviewed = REVIEWED_NOTHING;
    FOR_EACH(const Review, review, decisions->reviews) {
        if (review->only_comments || !login_equal(review->author.login, login))
            continue;
        /* A request makes Gitea forget that a review is official, which its overrides rest on. */
        bool stands = approves || (overrides && review->official) ||
                      object_id_equal(&review->commit, &decisions->pull->head);
        reviewed = stands ? REVIEWED_THIS : REVIEWED_EARLIER;
    }
    return reviewed;
}

/* Whether the owner has been asked, now or before. */
static bool ask(Hosting *hosting, const char *owner)
{
    const Decisions *decisions = &hosting->decisions;
    const CommentState *last = decisions->last;
    bool was_asked = last != NULL && strings_contain((Strings)last->requested, owner);
    Reviewed reviewed = find_reviewed(decisions, owner_name(owner));
    if (reviewed == REVIEWED_THIS ||
        (was_asked &&
         (reviewed == REVIEWED_NOTHING || object_id_equal(&last->head, &decisions->pull->head))))
        return was_asked;
    g_autoptr(GError) cause = NULL;
    if (!hosting->forge->kind->request_review(hosting->forge, decisions->pull->number,
                                              owner_name(owner), &cause))
        terminal_say("no review was requested from %s: %s", owner, cause->message);
    return cause == NULL;
}

void hosting_request_reviews(Hosting *hosting, const Report *report)
{
    const Decisions *decisions = &hosting->decisions;
    const Pull *pull = &hosting->event.pull;
    if (!hosting->requests_reviews || hosting->help == NULL || report->verdict != VERDICT_REVIEW ||
        decisions->digest == NULL || pull->draft || pull->closed)
        return;
    g_autoptr(GStrvBuilder) requested = g_strv_builder_new();
    size_t count = 0;
    FOR_EACH_STRING(owner, hosting->help->approvers) {
        if (count++ < REQUEST_LIMIT && ask(hosting, owner))
            g_strv_builder_add(requested, owner);
    }
    hosting->help->requested = g_strv_builder_end(requested);
}
