/* The one comment that gate keeps on a pull request for each status that it posts. */
#pragma once

#include "gate/forge/comment_state.h"
#include "gate/forge/forge.h"

typedef struct {
    unsigned number;
    const char *status_name;
    const ObjectId *head;
} StickyPlace;

/* GitHub's, the smallest of the forges'. */
enum { COMMENT_SIZE_LIMIT = 65536 };

/* Borrowed from `comments`; or NULL. */
const Comment *sticky_find(Forge *forge, const CommentList *comments, const StickyPlace *place);
/* Sets `body`, which the caller frees, or leaves it NULL if there is no comment. */
bool sticky_read(Forge *forge, const StickyPlace *place, char **body, GError **error);

typedef struct {
    /* The new body, which is freed, from the present one or NULL. */
    char *(*compose)(const char *present, void *data);
    void *data;
    bool only_edits; /* if there is no comment, none is added */
} StickyText;

/* Edits the comment, or adds it. If the pull request has another head by now, it writes nothing
 * and sets `outdated`. */
bool sticky_write(Forge *forge, const StickyPlace *place, const StickyText *text, bool *outdated,
                  GError **error);
