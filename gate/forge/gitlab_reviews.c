/* An approval on GitLab names no commit and has no text. It is about the head of its time, and its
 * author's comments stand for its text. */
#include "gate/base/formats/json_loop.h"
#include "gate/base/timestamp.h"
#include "gate/forge/api.h"
#include "gate/forge/comment_state.h"
#include "gate/forge/gitlab.h"
#include "gate/net/url.h"

typedef struct {
    const json_t *versions; /* the newest first */
    const json_t *notes;
    const CommentList *comments;
    ReviewList *reviews;
} Reading;

static void find_head_at(const json_t *versions, const char *at, ObjectId *head)
{
    FOR_EACH_ITEM(version, versions) {
        gint64 pushed = timestamp_parse(json_get_text(version, "created_at"));
        if (pushed == 0)
            return;
        if (pushed < timestamp_parse(at)) {
            object_id_parse(head, json_get_text(version, "head_commit_sha"));
            return;
        }
    }
}

/* When GitLab last noted that the person did one of these things; or NULL. */
static const char *find_last_act(const json_t *notes, const char *login, Strings acts)
{
    const char *latest = NULL;
    FOR_EACH_ITEM(note, notes) {
        const char *at = json_get_text(note, "created_at");
        if (json_get_bool(note, "system") && strings_contain(acts, json_get_text(note, "body")) &&
            login_equal(json_get_text(json_object_get(note, "author"), "username"), login) &&
            timestamp_parse(at) > timestamp_parse(latest))
            latest = at;
    }
    return latest;
}

static Review *add_review(const Reading *reading, const json_t *user, const char *body,
                          const char *at)
{
    Review *review = review_add(reading->reviews, body, at);
    review->author = api_read_person(user);
    review->approves = true;
    find_head_at(reading->versions, at, &review->commit);
    return review;
}

static void read_approval(const Reading *reading, const json_t *approval)
{
    const json_t *user = json_object_get(approval, "user");
    const char *login = json_get_text(user, "username");
    gint64 withdrawn = timestamp_parse(find_last_act(
        reading->notes, login, STRINGS("unapproved this merge request", "requested changes")));
    FOR_EACH(const Comment, comment, reading->comments) {
        /* Under their token gate's own note is theirs too, and it quotes the change. */
        if (login_equal(comment->author.login, login) && !comment->edited &&
            timestamp_parse(comment->at) > withdrawn && !comment_state_is_in(comment->body) &&
            strcasestr(comment->body, "gate:") != NULL)
            add_review(reading, user, comment->body, comment->at)->id = comment->id;
    }
    const char *at =
        json_get_text(approval, "approved_at")
            ?: find_last_act(reading->notes, login, STRINGS("approved this merge request"));
    add_review(reading, user, NULL, at)->approved_once = true;
}

ReviewList *gitlab_list_reviews(Forge *forge, const Pull *pull, GError **error)
{
    g_autoptr(json_t) state = api_get(forge, error, "merge_requests/%u/approvals", pull->number);
    if (state == NULL)
        return NULL;
    const json_t *approvals = json_object_get(state, "approved_by");
    if (!json_is_array(approvals))
        return fail_null(error, GATE_ERROR_INPUT, "the answer about the approvals has no list");
    if (json_array_size(approvals) == 0)
        return review_list_new();
    g_autoptr(json_t) versions = api_list(forge, error, "merge_requests/%u/versions", pull->number);
    g_autoptr(json_t) notes =
        versions != NULL ? api_list(forge, error, "merge_requests/%u/notes", pull->number) : NULL;
    if (notes == NULL)
        return NULL;
    g_autoptr(CommentList) comments = gitlab_read_notes(forge, notes);
    const Reading reading = {versions, notes, comments, review_list_new()};
    FOR_EACH_ITEM(approval, approvals)
        read_approval(&reading, approval);
    return reading.reviews;
}

static bool lists_reviewer(const json_t *request, json_int_t id)
{
    FOR_EACH_ITEM(reviewer, json_object_get(request, "reviewers")) {
        if (json_get_int(reviewer, "id") == id)
            return true;
    }
    return false;
}

/* The list is replaced whole. Where it may hold only one, GitLab keeps the first, and says no more.
 */
bool gitlab_request_review(Forge *forge, unsigned number, const char *owner, GError **error)
{
    g_autofree char *name = url_escape(owner);
    g_autoptr(json_t) users = api_get(forge, error, "/users?username=%s", name);
    json_int_t id = json_get_int(json_array_get(users, 0), "id");
    if (id == 0)
        return users != NULL && fail(error, GATE_ERROR_INPUT, "only a user can be a reviewer");
    g_autoptr(json_t) before = api_get(forge, error, "merge_requests/%u", number);
    if (before == NULL || lists_reviewer(before, id))
        return before != NULL;
    json_t *ids = json_array();
    FOR_EACH_ITEM(reviewer, json_object_get(before, "reviewers"))
        json_array_append_new(ids, json_integer(json_get_int(reviewer, "id")));
    json_array_append_new(ids, json_integer(id));
    g_autoptr(json_t) request = json_pack("{s:o}", "reviewer_ids", ids);
    g_autoptr(json_t) after =
        api_send(forge, API_SET("PUT"), request, error, "merge_requests/%u", number);
    return after != NULL &&
           (lists_reviewer(after, id) ||
            fail(error, GATE_ERROR_INPUT, "GitLab did not add them as a reviewer"));
}
