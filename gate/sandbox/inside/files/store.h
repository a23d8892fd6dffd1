/* Volumes made real: an overlay where one can be mounted, and otherwise a copy. */
#pragma once

#include "gate/sandbox/inside/files/layer_stack.h"

/* Where the new root is put together. */
#define STAGED_ROOT STAGING "/root"

typedef struct {
    const Volume *volume;
    char *path;           /* while the sandbox is built */
    LayerStack *original; /* what it starts as */
    LayerStack
        *current;      /* its one folder, without what is mounted below; empty if it was left out */
    LayerStack *upper; /* what was written to the overlay; NULL for a copy */
    int copied;        /* the folder that takes what is copied out, or -1 */
    int snapshot;      /* likewise, for the snapshot */
} Store;

/* Sets `stores` and `disk`. */
bool stores_prepare(Inside *inside, GError **error);

/* Without mounts: the host's folder that a cache is a link to, or NULL if it starts empty. */
const char *store_linked_cache(const Inside *inside, const Volume *volume);
