/* The hidden first line of gate's comment. It marks the comment as gate's and remembers enough to
 * say what the next push fixed. Anyone who can write can edit it, so it is only ever displayed. */
#pragma once

#include "gate/core/report.h"

/* The line takes at most this many bytes. */
enum { MEMO_SIZE_LIMIT = 12000 };

typedef struct {
    char *status_name; /* each status that gate posts has a comment of its own */
    ObjectId head;
    ObjectId first_head; /* the head when the comment was added, whose status shows by whom */
    char *since;         /* when this head was first judged, ISO 8601 */
    json_t *findings;    /* objects with `id`, `stage` and `title` */
    GStrv fixed;
} Memo;

/* The line, with its newline, that replaces `earlier` (or NULL). The caller frees it. */
char *memo_format(const Report *report, const char *status_name, const Memo *earlier);

/* When the report's head was first judged: now, unless `earlier` (or NULL) knows better. */
GDateTime *memo_since(const Memo *earlier, const Report *report);

bool memo_is_in(const char *body);
/* NULL unless `body` starts with such a line. */
Memo *memo_parse(const char *body);
void memo_free(Memo *memo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memo, memo_free)

/* The titles of the remembered findings that `report` looked for and no longer has, or NULL. */
GStrv memo_find_fixed(const Memo *memo, const Report *report);
