/* What a forge tells us, in the same shape whichever forge it is. */
#pragma once

#include "gate/base/list.h"
#include "gate/core/object_id.h"

typedef struct {
    char *login;
    gint64 id;
    bool is_bot;
} Person;

/* Only GitHub says who is a bot, and only of apps. Others are known by their usual names. */
bool person_seems_a_bot(const Person *person);

typedef enum { ACCESS_NONE, ACCESS_WRITE, ACCESS_ADMIN } Access;

/* A pull request or merge request. Whatever is not known is zero. */
typedef struct {
    unsigned number;
    ObjectId head, base;
    char *branch, *base_branch;
    char *source; /* the project that holds `branch` */
    Person author;
    char *description;
    GStrv labels, assignees;
    bool from_fork;
    bool closed, draft;
} Pull;

/* Whether a base is its target. The branch moves on, so its name is as good as its commit. */
bool pull_is_meant_for(const Pull *pull, const char *name, const ObjectId *commit);
void pull_clear(Pull *pull);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pull, pull_clear)

typedef struct {
    gint64 id;
    Person author;
    char *body; /* never NULL */
    char *at;   /* ISO 8601 */
    bool edited;
} Comment;

/* A GPtrArray that owns its comments, the oldest first. */
typedef GPtrArray CommentList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommentList, g_ptr_array_unref)
CommentList *comment_list_new(void);

typedef struct {
    gint64 id;  /* 0 for an approval on GitLab */
    char *node; /* GitHub's other id for it, or NULL */
    Person author;
    char *body; /* never NULL */
    char *at;
    bool approves;      /* false once it is dismissed */
    bool approved_once; /* it is or was an approval, and not a comment that goes with one */
    bool only_comments; /* it takes no side */
    ObjectId commit;
    bool official; /* the forge says that it counts towards a merge */
} Review;

/* A GPtrArray that owns its reviews, the oldest first. */
typedef GPtrArray ReviewList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReviewList, g_ptr_array_unref)
ReviewList *review_list_new(void);
Review *review_add(ReviewList *list, const char *body, const char *at);

typedef enum { STATE_ERROR, STATE_FAILURE, STATE_PENDING, STATE_SUCCESS } CommitState;

/* What is posted. All of it is borrowed. */
typedef struct {
    const char *name;
    const char *commit;
    CommitState state;
    const char *description;
    const char *tag;      /* follows the description, and is never cut; or NULL */
    const char *url;      /* or NULL */
    const char *pipeline; /* the GitLab pipeline that it joins, or NULL */
    bool is_read_back;    /* so its tag must arrive, even if the state stays the same */
} CommitStatus;

/* The description and the tag in at most `limit` bytes. The caller frees it. */
char *commit_status_describe(const CommitStatus *status, size_t limit);

/* What the forge has of a status. */
typedef struct {
    gint64 id;
    char *name, *description; /* never NULL */
    CommitState state;
    char *url, *creator, *at;
    bool by_bot;
} PostedStatus;

/* A GPtrArray that owns its statuses, the newest first. */
typedef GPtrArray StatusList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StatusList, g_ptr_array_unref)
StatusList *status_list_new(void);

/* A pass that was set back to pending. */
typedef struct {
    unsigned pull;
    char *variant; /* NULL outside a matrix; whoever has the list frees it */
    unsigned variants;
} Withdrawal;

/* Forges ignore the case of a login. NULL is nobody. */
bool login_equal(const char *left, const char *right);

/* A user or a team, without the @ that a policy or CODEOWNERS may give it. */
static inline const char *owner_name(const char *owner)
{
    return owner + (owner[0] == '@');
}
