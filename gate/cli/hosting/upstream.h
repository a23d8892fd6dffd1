/* The server that the change is fetched from, and whether it is given the token. */
#pragma once

#include "gate/cli/hosting/state.h"

typedef struct {
    Remote remote; /* its `url` is NULL if there is no server */
    char *url, *name;
} Upstream;

Upstream upstream_of(Hosting *hosting);
void upstream_clear(Upstream *upstream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Upstream, upstream_clear)
