#include "gate/sandbox/inside/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>

#include "gate/base/shell_status.h"
#include "gate/sandbox/inside/landlock.h"
#include "gate/sandbox/inside/state/identity.h"
#include "gate/sandbox/inside/watch/filter.h"

enum { CHILD_TIMEOUT_MS = 60000 };

/* In a user namespace, the launcher and init count as the command's user too. */
enum { OWN_PROCESSES = 2 };

typedef struct {
    int listener;
    char failure[KIB]; /* empty if all went well */
} ChildStatus;

static bool lower_limit(int resource, rlim_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return false;
    limit.rlim_cur = limit.rlim_max = MIN(value, limit.rlim_max);
    return setrlimit(resource, &limit) == 0;
}

/* Memory gets no such limit: Node, Go, the JVM and sanitizers reserve far more than they use. */
static bool set_limits(const Inside *inside, GError **error)
{
    rlim_t processes = inside->plan->processes;
    struct sysinfo machine = {0};
    if (inside->plan->method == METHOD_USER_NAMESPACE)
        processes += OWN_PROCESSES;
    /* Here the user's other processes count too, so this only bounds a burst between two polls. */
    if (!inside_has_namespaces(inside) && sysinfo(&machine) == 0)
        processes += machine.procs;
    return (lower_limit(RLIMIT_NPROC, processes) && lower_limit(RLIMIT_CORE, 0) &&
            (inside_has_namespaces(inside) || lower_limit(RLIMIT_FSIZE, inside->plan->disk))) ||
           fail_errno(error, "cannot set the limits");
}

static bool confine(const Inside *inside, int *listener, GError **error)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    return identity_assume_for_command(inside, error) && set_limits(inside, error) &&
           (inside_has_namespaces(inside) || landlock_confine(inside, error)) &&
           filter_load(inside, listener, error);
}

G_GNUC_NORETURN static void execute(Plan *plan)
{
    char **argv = (char **)plan->argv->pdata;
    environ = (char **)plan->env->pdata;
    const char *subject = plan->dir;
    if (chdir(plan->dir) == 0) {
        /* Each exec that execvp tried in vain would be a round trip to init. */
        const char *found = g_find_program_in_path(subject = argv[0]);
        execvp(found != NULL ? found : argv[0], argv);
    }
    int cause = errno;
    dprintf(STDERR_FILENO, "gate: %s: %s\n", subject, strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE);
}

G_GNUC_NORETURN static void run_child(const Inside *inside, int ready, int go)
{
    ChildStatus status = {-1};
    GError *error = NULL;
    if (!confine(inside, &status.listener, &error))
        g_strlcpy(status.failure, error->message, sizeof status.failure);
    char byte;
    if (!fd_write_all(ready, &status, sizeof status) || error != NULL || read(go, &byte, 1) != 1 ||
        close_range(STREAM_COUNT, ~0U, CLOSE_RANGE_UNSHARE) != 0)
        _exit(EXIT_NOT_EXECUTABLE);
    execute(inside->plan);
}

/* The streams take init's own first descriptors, since the child starts out sharing them. */
static bool place_streams(const Inside *inside, GError **error)
{
    for (int i = 0; i < STREAM_COUNT; i++) {
        /* Opening /dev/stdout takes the right to the pipe itself. */
        if (fchown(inside->streams[i], inside->uid, inside->gid) != 0 && errno != EPERM)
            return fail_errno(error, "cannot hand the command its streams");
        dup2(inside->streams[i], i);
    }
    return true;
}

bool child_start(Child *child, const Inside *inside, GError **error)
{
    int ready[2];
    int go[2];
    if (!place_streams(inside, error))
        return false;
    /* With a shared table, init has the filter's listener the moment it is made. Sending it would
     * take sendmsg, which that very filter watches. */
    if (pipe2(ready, O_CLOEXEC) != 0 || pipe2(go, O_CLOEXEC) != 0 ||
        (child->pid = (pid_t)syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0)) < 0)
        return fail_errno(error, "cannot start the command's process");
    if (child->pid == 0)
        run_child(inside, ready[1], go[0]);
    ChildStatus status;
    if (poll(&(struct pollfd){ready[0], POLLIN}, 1, CHILD_TIMEOUT_MS) != 1 ||
        read(ready[0], &status, sizeof status) != sizeof status)
        return fail(error, GATE_ERROR_SYSTEM, "the command's process ended before it was confined");
    child->listener = status.listener;
    child->go = go[1];
    return text_empty(status.failure) || fail(error, GATE_ERROR_SYSTEM, "%s", status.failure);
}

bool child_release(const Child *child, GError **error)
{
    return fd_write_all(child->go, "", 1) || fail_errno(error, "cannot start the command");
}
