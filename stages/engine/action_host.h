/* The forge, as far as stages ask it about the actions that workflows use. */
#pragma once

#include "gate/base/error.h"

/* Called from any thread. `action` is OWNER/NAME as the change wrote it. All zero without a forge.
 */
typedef struct {
    /* The tags of the action's own repository that are at `commit`. */
    GStrv (*find_tags)(void *data, const char *action, const char *commit, GError **error);
    /* The name in the case that its owner gave it, or NULL. The caller frees it. */
    char *(*spell)(void *data, const char *action);
    void *data;
} ActionHost;
