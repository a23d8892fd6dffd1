/* Workers are forks of one server: the same binary, executed afresh with an empty environment. It
 * never sees the token or a byte of the change, and it spares each worker the loading of
 * libraries, which takes longer than most checks. */
#pragma once

#include "gate/base/packet.h"

/* The hidden first argument that makes the binary the server. */
#define WORKER_ARGUMENT "--worker"

/* Call it early, since it starts meanwhile, and on the main thread, since workers end with the
 * thread that called. A failure shows in fork_server_spawn. */
void fork_server_start(void);
void fork_server_stop(void);

/* Starts a worker as a child of this process. `fds` become its standard input, its standard output,
 * and descriptors 3 and up. Returns its process id, or -1 with errno. */
pid_t fork_server_spawn(const char *check_name, const PacketFds *fds);

/* The server's side. It returns in each worker, with its check's name in `title`, which is the
 * argument after WORKER_ARGUMENT. In the server it returns false, once gate is gone. */
bool fork_server_serve(char *title);
