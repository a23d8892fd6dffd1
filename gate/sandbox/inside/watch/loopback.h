/* The sockets that init binds: those that the supervisor serves, and a name server. */
#pragma once

#include "gate/sandbox/inside/state/inside.h"
#include "gate/sandbox/network/address.h"

typedef struct {
    int names;      /* the name server's sockets, as one descriptor to poll; or -1 */
    int udp, tcp;   /* two of those */
    GArray *routes; /* without namespaces: where each of the plan's ports really listens */
} Loopback;

bool loopback_open(Loopback *loopback, const Inside *inside, GError **error);
void loopback_answer_names(const Loopback *loopback, Inside *inside);

/* Without namespaces: a socket connected to what stands for `address`, or -1 if nothing does. */
int loopback_dial(const Loopback *loopback, const Inside *inside, const Address *address);
