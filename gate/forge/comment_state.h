/* The hidden first line of gate's comment, and of each variant's part of it. It marks the comment
 * as gate's and remembers enough to say what the next push fixed. Anyone who can write can edit it,
 * so nothing in it lifts a finding, apart from `shown` and `report`, which a status seals. */
#pragma once

#include "gate/forge/shown.h"

/* The line takes at most this many bytes. */
enum { COMMENT_STATE_SIZE_LIMIT = 32000 };

typedef struct {
    char *status_name; /* each status that gate posts has a comment of its own */
    ObjectId head;
    ObjectId first_head; /* the head when the comment was added, whose status shows by whom */
    char *since;         /* when this head was first judged, ISO 8601 */
    json_t *findings;    /* objects with `id`, `stage` and `title` */
    GStrv fixed;
    Shown *shown;    /* or NULL */
    char *report;    /* as kept_report_pack gives it, or NULL */
    char *decisions; /* the digest of those that were applied to it */
    GStrv requested; /* the owners who have been asked for a review */
    char *ticket;    /* of a variant's part; otherwise NULL */
} CommentState;

/* The state that replaces `earlier` (or NULL). It remembers no findings yet. */
CommentState *comment_state_new(const char *status_name, const ObjectId *head,
                                const CommentState *earlier);
void comment_state_remember(CommentState *comment_state, const Report *report);
/* The line, with its newline. To fit `limit` it forgets titles, then `report`, then `shown`. The
 * caller frees it. */
char *comment_state_format(const CommentState *comment_state, size_t limit);

/* When `head` was first judged: now, unless `earlier` (or NULL) knows better. */
GDateTime *comment_state_since(const CommentState *earlier, const ObjectId *head);

bool comment_state_is_in(const char *body);
/* The next such line after the first line of `text`, or NULL. */
const char *comment_state_find_next(const char *text);
/* NULL unless `body` starts with such a line. */
CommentState *comment_state_parse(const char *body);
void comment_state_free(CommentState *comment_state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommentState, comment_state_free)

/* The titles of the remembered findings that `report` looked for and no longer has, or NULL. */
GStrv comment_state_find_fixed(const CommentState *comment_state, const Report *report);
