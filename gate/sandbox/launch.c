#include "gate/sandbox/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "gate/sandbox/inside/entry.h"

#define SELF "/proc/self/exe"

enum { ERROR_TEXT_LIMIT = 200 };

static bool spawn(Launch *launch, Strings argv, int channel, GError **error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, launch->error_output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, launch->error_output, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    errno = posix_spawn(&launch->pid, argv[0], &actions, &attributes, (char *const *)argv,
                        (char *const[]){NULL});
    bool started = errno == 0 || fail_errno(error, "cannot start %s", argv[0]);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

/* The PATH may lead into the checkout, so it has no say in which sudo this is. */
static bool spawn_through_sudo(Launch *launch, int channel, GError **error)
{
    g_autofree char *self = g_file_read_link(SELF, error);
    if (self == NULL)
        return false;
    FOR_EACH_STRING(sudo, STRINGS("/usr/bin/sudo", "/run/wrappers/bin/sudo")) {
        if (access(sudo, X_OK) == 0)
            return spawn(launch, STRINGS(sudo, "-n", "--", self, SANDBOX_ARGUMENT), channel, error);
    }
    return fail(error, GATE_ERROR_NOT_FOUND, "sudo is not installed");
}

static bool fork_in_place(Launch *launch, int channel, GError **error)
{
    launch->pid = fork();
    if (launch->pid == 0) {
        setsid();
        dup2(channel, STDIN_FILENO);
        dup2(launch->error_output, STDOUT_FILENO);
        dup2(launch->error_output, STDERR_FILENO);
        _exit(sandbox_main(NULL));
    }
    return launch->pid > 0 || fail_errno(error, "cannot start a process");
}

bool launch_start(Launch *launch, Method method, bool in_place, GError **error)
{
    int ends[2];
    launch->error_output = memfd_create("stderr", MFD_CLOEXEC);
    if (launch->error_output < 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, "cannot make a channel to the sandbox");
    launch->channel = ends[0];
    g_auto(Fd) theirs = ends[1];
    if (method == METHOD_SUDO)
        return spawn_through_sudo(launch, theirs, error);
    if (in_place)
        return fork_in_place(launch, theirs, error);
    return spawn(launch, STRINGS(SELF, SANDBOX_ARGUMENT), theirs, error);
}

char *launch_error_text(const Launch *launch)
{
    char text[ERROR_TEXT_LIMIT + 1] = "";
    if (pread(launch->error_output, text, ERROR_TEXT_LIMIT, 0) <= 0)
        return g_strdup("the sandbox ended without a word");
    return g_strstrip(g_strdelimit(g_utf8_make_valid(text, -1), "\n", ' '));
}

void launch_clear(Launch *launch)
{
    if (launch->channel >= 0)
        close(launch->channel);
    if (launch->error_output >= 0)
        close(launch->error_output);
    if (launch->pid > 0) {
        /* Under an older Landlock, the command can have stopped it. */
        kill(launch->pid, SIGCONT);
        TEMP_FAILURE_RETRY(waitpid(launch->pid, NULL, 0));
    }
    *launch = LAUNCH_INIT;
}
