/* What people did on a pull request that may be a decision, before anyone asks whether it counts.
 */
#pragma once

#include "gate/forge/records.h"

/* The approvals that one person has given since they last took another side or were dismissed, the
 * latest first, as a GPtrArray that borrows its Review. */
typedef GPtrArray Stand;

/* A Stand for each person whose last word is an approval. */
GPtrArray *decisions_list_stands(const ReviewList *reviews);
/* The comments that address gate. The result borrows from `comments`. */
GPtrArray *decisions_list_directed(const CommentList *comments);

/* What stands for one in the record of shown findings. The caller frees it. */
char *decisions_key_of_review(const Review *review);
char *decisions_key_of_comment(const Comment *comment);

/* It changes when a decision is given, edited or withdrawn. The caller frees it. */
char *decisions_digest(const ReviewList *reviews, const CommentList *comments);
