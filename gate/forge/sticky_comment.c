#include "gate/forge/sticky_comment.h"

#include "gate/base/cancel.h"

enum {
    ATTEMPT_LIMIT = 3,
    PAUSE_MS = 1000,
    OTHER_AUTHOR_LIMIT = 8, /* each costs a request */
};

static CommentState *comment_state_for(const Comment *comment, const StickyPlace *place)
{
    g_autoptr(CommentState) comment_state = comment_state_parse(comment->body);
    return comment_state != NULL && text_equal(comment_state->status_name, place->status_name)
               ? g_steal_pointer(&comment_state)
               : NULL;
}

static const Comment *find_by_login(const CommentList *comments, const StickyPlace *place,
                                    const char *login)
{
    FOR_EACH(const Comment, comment, comments) {
        g_autoptr(CommentState) comment_state = comment_state_for(comment, place);
        if (comment_state != NULL && login_equal(comment->author.login, login))
            return comment;
    }
    return NULL;
}

static bool has_posted_status(Forge *forge, const ObjectId *commit, const char *name,
                              const char *login)
{
    g_autoptr(StatusList) statuses = forge->kind->list_statuses(forge, commit->hex, NULL);
    FOR_EACH(const PostedStatus, status, statuses) {
        if (text_equal(status->name, name) && login_equal(status->creator, login))
            return true;
    }
    return false;
}

/* Anyone can copy the marker. gate under another token shows by the status that went with it. */
static const Comment *find_by_status(Forge *forge, const CommentList *comments,
                                     const StickyPlace *place)
{
    unsigned asked = 0;
    FOR_EACH(const Comment, comment, comments) {
        g_autoptr(CommentState) comment_state = comment_state_for(comment, place);
        if (comment_state != NULL && asked++ < OTHER_AUTHOR_LIMIT &&
            has_posted_status(forge, &comment_state->first_head, place->status_name,
                              comment->author.login))
            return comment;
    }
    return NULL;
}

static const Comment *find_by_bot(const CommentList *comments, const StickyPlace *place)
{
    FOR_EACH(const Comment, comment, comments) {
        g_autoptr(CommentState) comment_state = comment_state_for(comment, place);
        if (comment_state != NULL && comment->author.is_bot)
            return comment;
    }
    return NULL;
}

const Comment *sticky_find(Forge *forge, const CommentList *comments, const StickyPlace *place)
{
    if (list_length(comments) == 0)
        return NULL;
    const char *login = forge_login(forge);
    const Comment *found = find_by_login(comments, place, login);
    if (found == NULL)
        found = find_by_status(forge, comments, place);
    /* A token that cannot learn its own name is an app's. */
    return found == NULL && login == NULL ? find_by_bot(comments, place) : found;
}

bool sticky_read(Forge *forge, const StickyPlace *place, char **body, GError **error)
{
    g_autoptr(CommentList) comments = forge->kind->list_comments(forge, place->number, error);
    const Comment *comment = sticky_find(forge, comments, place);
    *body = comment != NULL ? g_strdup(comment->body) : NULL;
    return comments != NULL;
}

/* False if a new comment is needed: there is none, it is gone, or it is another token's and this
 * one may not edit it. Otherwise `error` says how the edit went. */
static bool edit(Forge *forge, const Comment *comment, unsigned number, const char *body,
                 GError **error)
{
    if (comment == NULL)
        return false;
    g_autoptr(GError) cause = NULL;
    if (forge->kind->write_comment(forge, number, comment->id, body, &cause))
        return true;
    bool foreign = !login_equal(comment->author.login, forge->login);
    if (error_is(cause, GATE_ERROR_NOT_FOUND) || (foreign && error_is(cause, GATE_ERROR_DENIED)))
        return false;
    g_propagate_error(error, g_steal_pointer(&cause));
    return true;
}

/* `unsure` is set if a new comment got no answer, so that it may or may not be there. */
static void write_once(Forge *forge, const StickyPlace *place, const StickyText *text,
                       bool *outdated, bool *unsure, GError **error)
{
    g_autoptr(CommentList) comments = forge->kind->list_comments(forge, place->number, error);
    const Comment *comment = sticky_find(forge, comments, place);
    g_auto(Pull) now = {0};
    if (comments == NULL || (comment == NULL && text->only_edits) ||
        !forge->kind->load_pull(forge, place->number, &now, error))
        return;
    *outdated = !object_id_equal(&now.head, place->head);
    if (*outdated)
        return;
    g_autofree char *body = text->compose(comment != NULL ? comment->body : NULL, text->data);
    if (edit(forge, comment, place->number, body, error))
        return;
    *unsure = !forge->kind->write_comment(forge, place->number, 0, body, error) &&
              error_is(*error, GATE_ERROR_NETWORK);
}

bool sticky_write(Forge *forge, const StickyPlace *place, const StickyText *text, bool *outdated,
                  GError **error)
{
    for (unsigned attempt = 1;; attempt++) {
        g_autoptr(GError) cause = NULL;
        bool unsure = false;
        write_once(forge, place, text, outdated, &unsure, &cause);
        if (cause == NULL)
            return true;
        if (!unsure || attempt == ATTEMPT_LIMIT)
            return fail_with(error, &cause);
        if (!cancel_sleep(PAUSE_MS, error))
            return false;
    }
}
