/* One conversation with a Git server. */
#pragma once

#include "gate/git/view.h"

/* All of it is borrowed. */
typedef struct {
    const char *url;
    const char *name;         /* for messages: the URL without a password */
    const char *user, *token; /* given if the server asks; `token` may be NULL */
    unsigned silence_seconds; /* give up after this long without progress; 0 for 120 */
} Remote;

enum { DEPTH_FULL = 0 };

/* Whether a fetch from `remote` can stop at a depth. */
bool remote_can_limit_depth(const Remote *remote);

/* A ref that the server lacks is no error, so look up what you asked for. Call it while the process
 * has one thread. */
bool remote_fetch(View *view, const Remote *remote, Strings refspecs, int depth, GError **error);
