/* The two sides of the change, as far as they are known before anything is fetched. */
#pragma once

#include "gate/cli/hosting/state.h"

typedef struct {
    char *name;        /* as a person would say it, or NULL */
    ObjectId commit;   /* none until it is known */
    char *ref;         /* where the server may keep it, or NULL */
    char *revision;    /* what may resolve in the view once more is fetched, or NULL */
    ObjectId fallback; /* an older tip of `ref`, for when the server cannot be asked */
} Revision;

void revision_clear(Revision *side);

Revision revision_of_head(Hosting *hosting, View *view);
Revision revision_of_base(Hosting *hosting, View *view);

/* Sets `commit`, if it is still unknown, from what the view now has. */
void revision_resolve(Revision *side, View *view);
