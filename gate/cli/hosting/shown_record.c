#include "gate/cli/hosting/shown_record.h"

#include "gate/base/timestamp.h"
#include "gate/cli/hosting/status.h"
#include "gate/forge/api.h"

bool shown_record_is_of_head(const Decisions *decisions)
{
    const CommentState *last = decisions->last;
    return last != NULL && last->shown != NULL &&
           object_id_equal(&last->head, &decisions->pull->head);
}

/* Sets `since` to when the first status with the record's seal was posted. */
static bool check_seal(const Hosting *hosting, const CommentState *state, bool *sealed,
                       gint64 *since, GError **error)
{
    Forge *forge = hosting->forge;
    g_autoptr(GError) cause = NULL;
    g_autoptr(StatusList) statuses = forge->kind->list_statuses(forge, state->head.hex, &cause);
    StatusTag wanted = {0};
    shown_seal(state->shown, &wanted);
    FOR_EACH(const PostedStatus, status, statuses) {
        const StatusTag tag = status_tag_of(status);
        if (tag.pull != hosting->decisions.pull->number || !text_equal(tag.seal, wanted.seal) ||
            !login_equal(status->name, state->status_name))
            continue;
        *sealed = true;
        *since = timestamp_parse(status->at);
    }
    /* A commit that a force push replaced may be gone, and what was decided about it too. */
    return cause == NULL || !shown_record_is_of_head(&hosting->decisions) ||
           fail_with(error, &cause);
}

static bool load_from_comment(Hosting *hosting, ApprovalSearch *search, gint64 *since,
                              GError **error)
{
    Decisions *decisions = &hosting->decisions;
    const CommentState *last = decisions->last;
    bool is_of_head = shown_record_is_of_head(decisions);
    bool may_last = last != NULL && last->shown != NULL && hosting->event.kind == EVENT_PULL;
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
    bool uses_statuses = !decisions->has_comment && hosting->comment_when == COMMENT_NEVER;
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
