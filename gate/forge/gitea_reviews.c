/* Gitea marks a review as dismissed when its author gives the next one. Only the timeline tells
 * that from a dismissal, which withdraws the review's overrides. */
#include "gate/base/formats/json_loop.h"
#include "gate/forge/github.h"

/* Borrowed: the dismissed approvals that are not their authors' last word. */
static GPtrArray *list_followed(const ReviewList *reviews)
{
    GPtrArray *followed = g_ptr_array_new();
    g_autoptr(GTree) later = string_map_new(NULL);
    for (guint i = reviews->len; i-- > 0;) {
        Review *review = reviews->pdata[i];
        if (!review->only_comments && !string_map_add(later, review->author.login ?: "") &&
            review->approved_once)
            g_ptr_array_add(followed, review);
    }
    return followed;
}

static bool was_dismissed(const json_t *timeline, const Review *review)
{
    FOR_EACH_ITEM(item, timeline) {
        if (text_equal(json_get_text(item, "type"), "dismiss_review") &&
            json_get_int(item, "review_id") == review->id)
            return true;
    }
    return false;
}

ReviewList *gitea_list_reviews(Forge *forge, const Pull *pull, GError **error)
{
    g_autoptr(ReviewList) reviews = github_list_reviews(forge, pull, error);
    if (reviews == NULL)
        return NULL;
    g_autoptr(GPtrArray) followed = list_followed(reviews);
    g_autoptr(json_t) timeline = NULL;
    if (followed->len > 0 && (timeline = gitea_read_timeline(forge, pull, error)) == NULL)
        return NULL;
    FOR_EACH(Review, review, followed)
        review->approves = !was_dismissed(timeline, review);
    return g_steal_pointer(&reviews);
}
