#include "gate/forge/review/decisions.h"

#include "gate/base/digest.h"
#include "gate/forge/comment_state.h"
#include "gate/forge/review/directive.h"

GPtrArray *decisions_list_stands(const ReviewList *reviews)
{
    GPtrArray *stands = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GTree) open = string_map_new(NULL); /* to the Stand, or NULL once it has ended */
    for (guint i = reviews->len; i-- > 0;) {
        Review *review = reviews->pdata[i];
        const char *login = review->author.login;
        if (login == NULL || review->only_comments)
            continue;
        if (review->approves && !string_map_has(open, login)) {
            g_ptr_array_insert(stands, 0, g_ptr_array_new());
            string_map_put(open, login, stands->pdata[0]);
        }
        if (!review->approves)
            string_map_put(open, login, NULL);
        else if (g_tree_lookup(open, login) != NULL)
            g_ptr_array_add(g_tree_lookup(open, login), review);
    }
    return stands;
}

GPtrArray *decisions_list_directed(const CommentList *comments)
{
    GPtrArray *directed = g_ptr_array_new();
    FOR_EACH(Comment, comment, comments) {
        /* Under a person's own token, gate's comment is theirs too. */
        if (comment->author.login == NULL || comment_state_is_in(comment->body))
            continue;
        g_autoptr(GPtrArray) directives = directives_parse(comment->body);
        if (directives->len > 0)
            g_ptr_array_add(directed, comment);
    }
    return directed;
}

static char *key_of(const Person *person, gint64 id, const char *node, const char *at)
{
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, id);
    return shown_approval_key(STRINGS(person->login ?: "", number, node ?: "", at ?: ""));
}

char *decisions_key_of_review(const Review *review)
{
    return key_of(&review->author, review->id, review->node, review->at);
}

char *decisions_key_of_comment(const Comment *comment)
{
    return key_of(&comment->author, comment->id, "comment", comment->at);
}

char *decisions_digest(const ReviewList *reviews, const CommentList *comments)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH(const Review, review, reviews) {
        if (review->only_comments && !directives_mention_override(review->body))
            continue;
        g_ptr_array_add(parts, decisions_key_of_review(review));
        g_ptr_array_add(parts, g_strconcat(review->approves ? "+" : "-", review->body, NULL));
    }
    g_autoptr(GPtrArray) directed = decisions_list_directed(comments);
    FOR_EACH(const Comment, comment, directed) {
        g_ptr_array_add(parts, decisions_key_of_comment(comment));
        g_ptr_array_add(parts, g_strdup(comment->body));
    }
    g_ptr_array_add(parts, NULL);
    return digest_of((Strings)parts->pdata, DECISIONS_LENGTH);
}
