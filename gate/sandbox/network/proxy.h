/* An HTTP proxy that reaches only the hosts of a `network` list. */
#pragma once

#include <stdatomic.h>

#include "gate/base/list.h"

typedef struct {
    Strings network;
    int stop; /* readable when it is time to give up */
    /* Told of each "host:port" that is asked for, before the client has its answer. */
    void (*note)(void *data, const char *target, bool allowed);
    void *data;
    /* Told whether an allowed one could be reached. */
    void (*note_answer)(void *data, const char *target, bool answered);
    atomic_size_t *refusals; /* counted over all of a sandbox's connections */
} Proxy;

/* Serves one connection to its end. */
void proxy_serve(const Proxy *proxy, int client);
