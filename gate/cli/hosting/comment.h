/* The comment, or a variant's part of it, and the tag by which a status vouches for it. */
#pragma once

#include "gate/cli/hosting/status.h"

typedef enum {
    WRITES_NOTHING,
    WRITES_IF_THERE, /* the policy wants none, but one that is there must not go out of date */
    WRITES_COMMENT,
} CommentWriting;

typedef struct {
    CommentWriting writing;
    StatusTag tag;
    char *kept_report; /* or NULL */
} CommentPlan;

/* Comes before the status is posted. It brings the record of shown findings up to date. */
CommentPlan comment_plan(Hosting *hosting, const Notice *notice, const StatusNames *names);
void comment_plan_clear(CommentPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommentPlan, comment_plan_clear)

/* Requests the review, and writes what the plan says. `matrix` is NULL unless the run is a
 * variant's. */
bool comment_post(Hosting *hosting, const Notice *notice, const CommentPlan *plan,
                  const Matrix *matrix, const VariantList *variants, GError **error);
