#include "stages/engine/fork_server.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "gate/base/file.h"

/* A worker writes its check's name over it, for `ps`, so it is longer than any. */
#define SERVER_TITLE "(the server that forks each worker)"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(posix_spawn_file_actions_t, posix_spawn_file_actions_destroy)

#ifdef __SANITIZE_ADDRESS__
static char *const environment[] = {"G_SLICE=always-malloc", NULL};
#else
static char *const environment[] = {NULL};
#endif

static struct {
    GMutex lock;
    pid_t pid;
    int socket;
    int failure; /* the errno of its start */
} server = {.socket = -1};

static int execute(int socket)
{
    g_auto(posix_spawn_file_actions_t) actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
#ifndef __SANITIZE_ADDRESS__
    /* What a crashing library prints would reach the terminal unscrubbed. */
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
#endif
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    char *const argv[] = {"gate", WORKER_ARGUMENT, SERVER_TITLE, NULL};
    return posix_spawn(&server.pid, "/proc/self/exe", &actions, NULL, argv, environment);
}

void fork_server_start(void)
{
    int ends[2];
    if (server.pid > 0)
        return;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        server.failure = errno;
        return;
    }
    server.socket = ends[0];
    server.failure = execute(ends[1]);
    close(ends[1]);
}

void fork_server_stop(void)
{
    if (server.pid > 0) {
        kill(server.pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(server.pid, NULL, 0));
    }
}

pid_t fork_server_spawn(const char *check_name, const PacketFds *fds)
{
    g_assert(strlen(check_name) < strlen(SERVER_TITLE));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server.lock);
    int answer = -(server.failure ?: ESRCH); /* a process id, or minus an errno */
    if (packet_send(server.socket, check_name, strlen(check_name), fds))
        packet_receive(server.socket, &answer, sizeof answer, &(PacketFds){0});
    errno = -MIN(answer, 0);
    return MAX(answer, -1);
}

/* They go by way of numbers above all of them, so that none overwrites another. */
static bool take_descriptors(const PacketFds *given)
{
    int end = (int)given->count + 1;
    int spare[PACKET_FD_LIMIT];
    bool taken = true;
    for (size_t i = 0; i < given->count; i++)
        spare[i] = fcntl(given->fds[i], F_DUPFD, end);
    for (size_t i = 0; i < given->count; i++)
        taken = dup2(spare[i], (int)i + (i >= STDERR_FILENO)) >= 0 && taken;
    closefrom(end);
    return taken;
}

bool fork_server_serve(char *title)
{
    pid_t gate = getppid();
    size_t room = strlen(title);
    g_autofree char *name = g_malloc(room);
    PacketFds given;
    for (ssize_t size; (size = packet_receive(STDIN_FILENO, name, room, &given)) > 0;) {
        /* As a child of gate, it is stopped and awaited there, whatever becomes of the server. */
        pid_t worker = (pid_t)syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0);
        if (worker == 0) {
            memcpy(memset(title, 0, room), name, (size_t)size);
            return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == gate &&
                   take_descriptors(&given);
        }
        int answer = worker > 0 ? worker : -errno;
        for (size_t i = 0; i < given.count; i++)
            close(given.fds[i]);
        packet_send(STDIN_FILENO, &answer, sizeof answer, NULL);
    }
    return false;
}
