/* Non-blocking TCP. Every wait ends, in failure, as soon as `stop` is readable. */
#pragma once

#include "gate/sandbox/network/address.h"

/* A GArray of Address, empty if the name does not resolve. */
GArray *stream_resolve(const Endpoint *endpoint);
/* A socket connected to the first of the addresses that answers, or -1. */
int stream_connect(const GArray *addresses, int stop);

bool stream_wait(int socket, short events, int stop);
bool stream_write(int socket, const char *bytes, size_t size, int stop);
/* Reads up to and including the first empty line, and no further. NULL past `limit` bytes. */
GString *stream_read_head(int socket, size_t limit, int stop);

/* Copies in both directions until both have ended. */
void stream_relay(int left, int right, int stop);
