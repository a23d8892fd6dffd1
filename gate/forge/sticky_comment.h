/* The one comment that gate keeps on a pull request for each status that it posts. */
#pragma once

#include "gate/forge/comment_state.h"
#include "gate/forge/forge.h"

typedef struct {
    unsigned number;
    const char *status_name;
    const ObjectId *head;
} StickyPlace;

/* What the comment remembers, or NULL if there is none or the forge does not answer. */
CommentState *sticky_read_state(Forge *forge, const StickyPlace *place);

/* Edits the comment, or adds it. If the pull request has another head by now, it writes nothing
 * and sets `outdated`. */
bool sticky_write(Forge *forge, const StickyPlace *place, const char *body, bool *outdated,
                  GError **error);
