/* What a forge tells us, in the same shape whichever forge it is. */
#pragma once

#include "gate/base/list.h"
#include "gate/core/object_id.h"

typedef struct {
    char *login;
    gint64 id;
    bool is_bot;
} Person;

typedef enum { ACCESS_NONE, ACCESS_WRITE, ACCESS_ADMIN } Access;

/* A pull request or merge request. Whatever is not known is zero. */
typedef struct {
    unsigned number;
    ObjectId head, base;
    char *branch, *base_branch;
    Person author;
    GStrv labels;
    bool from_fork;
    bool closed;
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

/* A review that takes a side. One that only comments is left out. */
typedef struct {
    char *node; /* GitHub's id for it, or NULL */
    Person author;
    char *body; /* never NULL */
    char *at;
    bool approves; /* false once it is dismissed */
    ObjectId commit;
    bool official; /* the forge says that it counts towards a merge */
} Review;

/* A GPtrArray that owns its reviews, the oldest first. */
typedef GPtrArray ReviewList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReviewList, g_ptr_array_unref)
ReviewList *review_list_new(void);
Review *review_add(ReviewList *list, const char *body, const char *at);

typedef enum { STATE_ERROR, STATE_FAILURE, STATE_PENDING, STATE_SUCCESS } CommitState;

/* All of it is borrowed. */
typedef struct {
    const char *name;
    const char *commit;
    CommitState state;
    const char *description;
    const char *url;      /* or NULL */
    const char *pipeline; /* the GitLab pipeline that it joins, or NULL */
} CommitStatus;

/* Forges ignore the case of a login. NULL is nobody. */
bool login_equal(const char *left, const char *right);
