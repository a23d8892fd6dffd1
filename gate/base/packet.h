/* Messages with descriptors, over a SOCK_SEQPACKET socket between gate's own processes. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

enum { PACKET_FD_LIMIT = 16 };

typedef struct {
    int fds[PACKET_FD_LIMIT];
    size_t count;
} PacketFds;

/* `fds` may be NULL. */
bool packet_send(int socket, const void *bytes, size_t size, const PacketFds *fds);

/* Returns the size, which is 0 at the end, or -1. The caller owns what arrives in `fds`. */
ssize_t packet_receive(int socket, void *bytes, size_t room, PacketFds *fds);
