#include "gate/cli/hosting/shown_record.h"

#include "gate/base/timestamp.h"
#include "gate/cli/hosting/status.h"
#include "gate/forge/api.h"

/* A run that could not move the record on has left it at an earlier head than the comment's. */
static const char *head_of_record(const Decisions *decisions)
{
    return decisions->last != NULL ? shown_last_head(decisions->last->shown) : NULL;
}

bool shown_record_is_of_head(const Decisions *decisions)
{
    return decisions->pull != NULL &&
           text_equal(head_of_record(decisions), decisions->pull->head.hex);
}

/* Anyone with write access can post a status. A protection rule may accept only an app's, so an app
 * must not act on a person's. The comment's author is gate under an earlier token. */
static bool may_seal(const Hosting *hosting, const PostedStatus *status)
{
    if (status->by_bot || hosting_runs_for_a_fork(hosting))
        return true;
    const char *login = forge_login(hosting->forge);
    if (login == NULL)
        return !hosting->forge->kind->nameless_is_app;
    return login_equal(status->creator, login) ||
           login_equal(status->creator, hosting->decisions.comment->author.login);
}

/* Sets `since` to when the first status with the record's seal was posted. */
static bool check_seal(const Hosting *hosting, const CommentState *state, bool *sealed,
                       gint64 *since, GError **error)
{
    Forge *forge = hosting->forge;
    g_autoptr(GError) cause = NULL;
    ObjectId head;
    if (!object_id_parse(&head, shown_last_head(state->shown)))
        return true;
    g_autoptr(StatusList) statuses = forge->kind->list_statuses(forge, head.hex, &cause);
    StatusTag wanted = {0};
    shown_seal(state->shown, &wanted);
    FOR_EACH(const PostedStatus, status, statuses) {
        const StatusTag tag = status_tag_of(status);
        if (tag.pull != hosting->decisions.pull->number || !text_equal(tag.seal, wanted.seal) ||
            !login_equal(status->name, state->status_name) || !may_seal(hosting, status))
            continue;
        *sealed = true;
        *since = timestamp_parse(status->at);
    }
    /* A commit that a force push replaced may be gone, and what was decided about it too. */
    bool is_gone =
        !shown_record_is_of_head(&hosting->decisions) && !error_is(cause, GATE_ERROR_NETWORK);
    return cause == NULL || is_gone || fail_with(error, &cause);
}

static bool load_from_comment(Hosting *hosting, ApprovalSearch *search, gint64 *since,
                              GError **error)
{
    Decisions *decisions = &hosting->decisions;
    const CommentState *last = decisions->last;
    bool is_of_head = shown_record_is_of_head(decisions);
    bool may_last = head_of_record(decisions) != NULL && hosting->event.kind == EVENT_PULL;
    if (!is_of_head && !may_last)
        return true;
    bool trusted = !hosting->forge->kind->writers_edit_comments;
    if (!trusted && !check_seal(hosting, last, &trusted, since, error))
        return false;
    if (trusted)
        decisions->shown = json_deep_copy(last->shown);
    else if (is_of_head)
        approvals_remark(search,
                         "gate's comment has been edited, so approvals have to be given again");
    return true;
}

/* Without a comment, the statuses tell since when these very findings have needed review. */
static bool load_from_statuses(Hosting *hosting, const Report *report, gint64 *since,
                               GError **error)
{
    Decisions *decisions = &hosting->decisions;
    g_auto(StatusNames) names = status_names_of(hosting, report);
    const ObjectId *commit =
        hosting->event.kind == EVENT_PULL ? hosting_status_commit(hosting) : &decisions->pull->head;
    g_autoptr(StatusList) statuses =
        hosting->forge->kind->list_statuses(hosting->forge, commit->hex, error);
    g_autoptr(Shown) shown = shown_of_report(report);
    StatusTag wanted = {0};
    shown_seal(shown, &wanted);
    FOR_EACH(const PostedStatus, status, statuses) {
        const StatusTag tag = status_tag_of(status);
        if (tag.pull != decisions->pull->number || text_empty(tag.seal) ||
            !login_equal(status->name, names.variant ?: names.whole))
            continue;
        if (!text_equal(tag.seal, wanted.seal))
            break;
        if (decisions->shown == NULL)
            decisions->shown = json_incref(shown);
        /* The forge's clock counts whole seconds. */
        *since =
            text_equal(tag.decisions, decisions->digest) ? G_MAXINT64 : timestamp_parse(status->at);
    }
    return statuses != NULL;
}

bool shown_record_load(Hosting *hosting, const Report *report, ApprovalSearch *search,
                       GError **error)
{
    Decisions *decisions = &hosting->decisions;
    gint64 since = 0;
    bool uses_statuses = decisions->comment == NULL && hosting->comment_when == COMMENT_NEVER;
    if (uses_statuses ? !load_from_statuses(hosting, report, &since, error)
                      : !load_from_comment(hosting, search, &since, error))
        return false;
    approvals_note(search, &decisions->shown, since);
    if (!uses_statuses && decisions->shown != NULL && !shown_record_is_of_head(decisions))
        shown_follow_push(decisions->shown, report, search->approvers.lasts);
    const json_t *authors = shown_settled_authors(decisions->shown);
    if (authors != NULL)
        authors_settle(search->authors, authors);
    search->shown = decisions->shown;
    return true;
}
