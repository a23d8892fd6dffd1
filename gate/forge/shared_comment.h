/* The comment of a matrix: a table, then a part for each variant, which only its own job writes. A
 * part is what that job would have posted alone, hidden line included. */
#pragma once

#include "gate/forge/matrix.h"
#include "gate/forge/sticky_comment.h"

/* The bytes that a part's hidden line, and its text, may take among `count` variants. */
size_t shared_comment_state_limit(unsigned count);
size_t shared_comment_text_limit(unsigned count);

/* The state of the part with this status name, or for NULL of the first part. NULL if none. */
CommentState *shared_comment_find(const char *body, const char *status_name);

/* No forge can edit a comment on a condition, so jobs that finish at once take turns, in the order
 * of their statuses. This waits for those before ours, unless one of them has died. */
bool shared_comment_await_turn(const Matrix *matrix, const StickyPlace *place,
                               const VariantList *variants, GError **error);

/* `present` (or NULL) with a new table, and with `part` as this job's. The caller frees it. */
char *shared_comment_compose(const Matrix *matrix, const StickyPlace *place,
                             const VariantList *variants, const char *present, const char *part);
