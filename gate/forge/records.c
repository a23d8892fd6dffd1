#include "gate/forge/records.h"

#include "gate/base/regex.h"
#include "gate/base/text.h"

bool person_seems_a_bot(const Person *person)
{
    return person->is_bot ||
           regex_finds(REGEX("(?i)^(?:(?:project|group)_\\d+_bot|service_account_|renovate\\z)|"
                             "(?:^|[-_.])bot\\z"),
                       person->login ?: "");
}

void pull_clear(Pull *pull)
{
    g_free(pull->branch);
    g_free(pull->base_branch);
    g_free(pull->author.login);
    g_free(pull->source);
    g_free(pull->description);
    g_strfreev(pull->labels);
    g_strfreev(pull->assignees);
    *pull = (Pull){0};
}

bool pull_is_meant_for(const Pull *pull, const char *name, const ObjectId *commit)
{
    FOR_EACH_STRING(prefix, STRINGS("", "origin/", "refs/heads/", "refs/remotes/origin/")) {
        g_autofree char *spelling = g_strconcat(prefix, pull->base_branch, NULL);
        if (g_strcmp0(name, spelling) == 0)
            return true;
    }
    return object_id_is_set(commit) && object_id_equal(commit, &pull->base);
}

static void comment_free(void *data)
{
    Comment *comment = data;
    g_free(comment->author.login);
    g_free(comment->body);
    g_free(comment->at);
    g_free(comment);
}

CommentList *comment_list_new(void)
{
    return g_ptr_array_new_with_free_func(comment_free);
}

static void review_free(void *data)
{
    Review *review = data;
    g_free(review->node);
    g_free(review->author.login);
    g_free(review->body);
    g_free(review->at);
    g_free(review);
}

ReviewList *review_list_new(void)
{
    return g_ptr_array_new_with_free_func(review_free);
}

Review *review_add(ReviewList *list, const char *body, const char *at)
{
    Review *review = g_new0(Review, 1);
    review->body = g_strdup(body ?: "");
    review->at = g_strdup(at);
    g_ptr_array_add(list, review);
    return review;
}

char *commit_status_describe(const CommitStatus *status, size_t limit)
{
    const char *tag = status->tag ?: "";
    g_autofree char *text = text_clip(status->description, limit - strlen(tag));
    return g_strconcat(text, tag, NULL);
}

static void posted_status_free(void *data)
{
    PostedStatus *status = data;
    g_free(status->name);
    g_free(status->description);
    g_free(status->url);
    g_free(status->creator);
    g_free(status->at);
    g_free(status);
}

StatusList *status_list_new(void)
{
    return g_ptr_array_new_with_free_func(posted_status_free);
}

bool login_equal(const char *left, const char *right)
{
    return left != NULL && right != NULL && g_ascii_strcasecmp(left, right) == 0;
}
