#include "gate/forge/review/approvals.h"

#include "gate/base/timestamp.h"
#include "gate/forge/comment_state.h"
#include "gate/forge/review/directive.h"

#define remark(search, ...) g_ptr_array_add((search)->remarks, g_strdup_printf(__VA_ARGS__))

static void add_overrides(ApprovalSearch *search, const GPtrArray *directives, const char *by,
                          const char *at)
{
    FOR_EACH(const Directive, directive, directives) {
        if (directive->kind != DIRECTIVE_OVERRIDE)
            continue;
        if (text_empty(directive->reason))
            remark(search, "%s's override of %s does not count: it gives no reason", by,
                   directive->subject);
        else
            approval_add(search->approvals, by, at, directive->subject, directive->reason);
    }
}

static const char *without_at(const char *owner)
{
    return owner + (owner[0] == '@');
}

static bool is_named(const ApprovalSearch *search, const Person *person)
{
    FOR_EACH_STRING(owner, search->approvers.owners) {
        if (login_equal(without_at(owner), person->login))
            return true;
    }
    return false;
}

static bool is_owner(ApprovalSearch *search, const Person *person)
{
    if (strings_empty(search->approvers.owners) || is_named(search, person))
        return true;
    FOR_EACH_STRING(owner, search->approvers.owners) {
        g_autoptr(GError) cause = NULL;
        if (search->forge->kind->is_member(search->forge, without_at(owner), person, &cause))
            return true;
        if (cause != NULL)
            remark(search, "cannot see who is in %s; use a token that can read teams (%s)", owner,
                   cause->message);
    }
    return false;
}

/* Gitea tells only an admin's token who can write, but marks the reviews of those who can. */
static bool find_reviewer_access(ApprovalSearch *search, const Review *review, Access *access,
                                 GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (search->forge->kind->find_access(search->forge, &review->author, access, &cause))
        return true;
    *access = review->official ? ACCESS_WRITE : ACCESS_NONE;
    return error_is(cause, GATE_ERROR_DENIED) || fail_with(error, &cause);
}

/* `why` stays NULL for someone who is no author. */
static bool find_authorship(ApprovalSearch *search, const Person *person, const char **why,
                            GError **error)
{
    Forge *forge = search->forge;
    if (!search->has_authors && authors_explain(search->authors, person->login) == NULL) {
        if (!forge->kind->find_authors(forge, search->pull, search->authors, error))
            return false;
        search->has_authors = true;
    }
    *why = authors_explain(search->authors, person->login);
    return true;
}

static char *key_of(const Person *person, gint64 id, const char *node, const char *at)
{
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, id);
    return shown_approval_key(STRINGS(person->login ?: "", number, node ?: "", at ?: ""));
}

static char *key_of_review(const Review *review)
{
    return key_of(&review->author, review->id, review->node, review->at);
}

static char *key_of_comment(const Comment *comment)
{
    return key_of(&comment->author, comment->id, "comment", comment->at);
}

static void add_acceptance(ApprovalSearch *search, const char *key, const char *by, const char *at,
                           const char *reason)
{
    Approval *approval = approval_add(search->approvals, by, at, NULL, reason);
    if (search->shown != NULL)
        shown_find_accepted(*search->shown, key, search->findings, approval->accepts);
}

static bool ignore_review(ApprovalSearch *search, const Review *review, const char *why)
{
    remark(search, "%s's approval does not count: %s", review->author.login, why);
    return true;
}

/* Anyone with write access can edit a review, the change's author included. */
static bool check_overrides(ApprovalSearch *search, const Review *review, GError **error)
{
    const ForgeKind *kind = search->forge->kind;
    g_autoptr(GPtrArray) directives = directives_parse(review->body);
    bool edited = false;
    if (directives->len > 0 && kind->find_foreign_edit != NULL &&
        !kind->find_foreign_edit(search->forge, review, &edited, error))
        return false;
    if (edited)
        remark(search,
               "%s's overrides do not count: someone else edited the approval; approve again",
               review->author.login);
    else
        add_overrides(search, directives, review->author.login, review->at);
    return true;
}

static bool check_approval(ApprovalSearch *search, const Review *review, GError **error)
{
    if (!object_id_equal(&review->commit, &search->pull->head))
        return ignore_review(search, review, "it is of an earlier commit");
    if (login_equal(review->author.login, search->pull->author.login))
        return ignore_review(search, review, "they are the author");
    /* Any workflow of the change could have given it. */
    if (person_seems_a_bot(&review->author) && !is_named(search, &review->author))
        return ignore_review(search, review, "it is a bot that `review.owners` does not name");
    Access access = ACCESS_NONE;
    if (!find_reviewer_access(search, review, &access, error))
        return false;
    if (access == ACCESS_NONE)
        return ignore_review(search, review, "they are not known to have write access");
    if (!is_owner(search, &review->author))
        return ignore_review(search, review, "they are not known to be among `review.owners`");

    const char *authorship = NULL;
    if (!find_authorship(search, &review->author, &authorship, error))
        return false;
    if (authorship != NULL && !(search->approvers.self && access == ACCESS_ADMIN))
        return ignore_review(search, review, authorship);
    /* After "Update branch" or a rebase, GitHub may give an old approval the new head's id. */
    if (authors_predates_head(search->authors, review->at))
        return ignore_review(search, review, "it is older than the head commit");

    g_autofree char *key = key_of_review(review);
    add_acceptance(search, key, review->author.login, review->at, NULL);
    return check_overrides(search, review, error);
}

/* Each person's last word stands. The result borrows from `reviews`. */
static GPtrArray *list_standing(const ReviewList *reviews)
{
    g_autoptr(GTree) latest = string_map_new(NULL);
    FOR_EACH(Review, review, reviews) {
        if (review->author.login != NULL)
            string_map_put(latest, review->author.login, review);
    }
    GPtrArray *standing = g_ptr_array_new();
    FOR_EACH(Review, review, reviews) {
        if (review->approves && g_tree_lookup(latest, review->author.login ?: "") == review)
            g_ptr_array_add(standing, review);
    }
    return standing;
}

static const Directive *find_acceptance(const GPtrArray *directives, const ObjectId *head)
{
    FOR_EACH(const Directive, directive, directives) {
        if (directive->kind == DIRECTIVE_ACCEPT && text_equal(directive->subject, head->hex))
            return directive;
    }
    return NULL;
}

static bool ignore_comment(ApprovalSearch *search, const Comment *comment, const char *why)
{
    remark(search, "%s's comment of %s does not count: %s", comment->author.login,
           comment->at ?: "an unknown time", why);
    return true;
}

/* A short id would not do: whoever pushes the branch can make another commit that shares it. */
static bool check_own_comment(ApprovalSearch *search, const Comment *comment, GError **error)
{
    g_autoptr(GPtrArray) directives = directives_parse(comment->body);
    const char *authorship = NULL;
    if (!find_authorship(search, &comment->author, &authorship, error))
        return false;
    if (authorship == NULL)
        return true;
    if (strcasestr(comment->body, search->pull->head.hex) == NULL)
        return ignore_comment(search, comment, "it does not name the head commit in full");
    if (comment->edited)
        return ignore_comment(search, comment, "it was edited; write a new one");
    Access access = ACCESS_NONE;
    if (!search->forge->kind->find_access(search->forge, &comment->author, &access, error))
        return false;
    if (access != ACCESS_ADMIN)
        return ignore_comment(search, comment, "only an admin may accept their own change");

    const Directive *acceptance = find_acceptance(directives, &search->pull->head);
    g_autofree char *key = key_of_comment(comment);
    if (acceptance != NULL)
        add_acceptance(search, key, comment->author.login, comment->at,
                       text_empty(acceptance->reason) ? "accepted their own change"
                                                      : acceptance->reason);
    add_overrides(search, directives, comment->author.login, comment->at);
    return true;
}

/* The comments that address gate. The result borrows from `comments`. */
static GPtrArray *list_directed(const CommentList *comments)
{
    GPtrArray *directed = g_ptr_array_new();
    FOR_EACH(Comment, comment, comments) {
        g_autoptr(GPtrArray) directives = directives_parse(comment->body);
        /* Under the author's own token, gate's comment is theirs too. */
        if (directives->len > 0 && !comment_state_is_in(comment->body))
            g_ptr_array_add(directed, comment);
    }
    return directed;
}

static void note_approval(const ApprovalSearch *search, const char *key, const char *at)
{
    if (search->shown != NULL)
        shown_note_approval(search->shown, key, timestamp_parse(at) < search->shown_since);
}

/* Those that do not count are noted too, or one that comes to count would seem to be new. */
static void note_approvals(ApprovalSearch *search, const GPtrArray *reviews,
                           const GPtrArray *comments)
{
    FOR_EACH(const Review, review, reviews) {
        g_autofree char *key = key_of_review(review);
        note_approval(search, key, review->at);
    }
    FOR_EACH(const Comment, comment, comments) {
        g_autofree char *key = key_of_comment(comment);
        if (strcasestr(comment->body, search->pull->head.hex) != NULL)
            note_approval(search, key, comment->at);
    }
    search->listed = true;
}

static bool check_all(ApprovalSearch *search, const GPtrArray *reviews, const GPtrArray *comments,
                      GError **error)
{
    FOR_EACH(const Review, review, reviews) {
        if (!check_approval(search, review, error))
            return false;
    }
    FOR_EACH(const Comment, comment, comments) {
        if (!check_own_comment(search, comment, error))
            return false;
    }
    return true;
}

bool approvals_collect(ApprovalSearch *search, GError **error)
{
    Forge *forge = search->forge;
    const Pull *pull = search->pull;
    if (pull->author.login == NULL)
        return fail(error, GATE_ERROR_INPUT, "the forge does not say who wrote #%u", pull->number);
    authors_add_opener(search->authors, pull);
    g_autoptr(ReviewList) reviews = forge->kind->list_reviews(forge, pull, error);
    if (reviews == NULL)
        return false;
    g_autoptr(CommentList) comments = search->approvers.self
                                          ? forge->kind->list_comments(forge, pull->number, error)
                                          : comment_list_new();
    if (comments == NULL)
        return false;
    g_autoptr(GPtrArray) standing = list_standing(reviews);
    g_autoptr(GPtrArray) directed = list_directed(comments);
    note_approvals(search, standing, directed);
    return check_all(search, standing, directed, error);
}
