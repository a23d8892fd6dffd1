#include "gate/sandbox/inside/init.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "gate/base/shell_status.h"
#include "gate/sandbox/inside/child.h"
#include "gate/sandbox/inside/files/copy_out.h"
#include "gate/sandbox/inside/files/root.h"
#include "gate/sandbox/inside/state/identity.h"
#include "gate/sandbox/inside/usage.h"
#include "gate/sandbox/inside/watch/observer.h"

enum {
    POLL_INTERVAL_US = 50000,
    /* Polling many processes takes time, so it rests this many times as long. */
    POLL_REST = 50,
    LONGEST_REST_US = 500000,
    BACKLOG_READS = 8,
};

typedef enum { RUNNING, EXITED, STOPPED, ABANDONED } CommandState;

typedef struct {
    Inside *inside;
    Child child;
    Decoys decoys;
    Loopback loopback;
    Usage usage;
    int exits; /* readable when a child has ended */
    int exit_status;
    gint64 next_poll_us;
    bool awaits_snapshot, is_over_limit;
} Init;

static bool watch_children(Init *init, GError **error)
{
    sigset_t exits;
    sigemptyset(&exits);
    sigaddset(&exits, SIGCHLD);
    return (prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && sigprocmask(SIG_BLOCK, &exits, NULL) == 0 &&
            (init->exits = signalfd(-1, &exits, SFD_CLOEXEC | SFD_NONBLOCK)) >= 0) ||
           fail_errno(error, "cannot watch the command's processes");
}

static bool set_up(Init *init, GError **error)
{
    Inside *inside = init->inside;
    if (!inside_has_namespaces(inside))
        decoys_create(&init->decoys, inside);
    else if (!root_enter(inside, &init->decoys, error))
        return false;
    clock_gettime(CLOCK_REALTIME_COARSE, &inside->started);
    init->usage = usage_start(inside);
    return loopback_open(&init->loopback, inside, error) && watch_children(init, error) &&
           child_start(&init->child, inside, error) && identity_assume_for_init(inside, error);
}

static CommandState reap(Init *init)
{
    struct signalfd_siginfo signal;
    if (read(init->exits, &signal, sizeof signal) < 0)
        return RUNNING;
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (pid == init->child.pid && !WIFSTOPPED(status)) {
            init->exit_status =
                WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_BY_SIGNAL + WTERMSIG(status);
            return EXITED;
        }
    }
    return RUNNING;
}

static CommandState enforce_limits(Init *init)
{
    gint64 start = g_get_monotonic_time();
    Limit limit = usage_check(&init->usage);
    gint64 rest = (g_get_monotonic_time() - start) * POLL_REST;
    init->next_poll_us = start + CLAMP(rest, POLL_INTERVAL_US, LONGEST_REST_US);
    if (limit == LIMIT_NONE)
        return RUNNING;
    channel_send(init->inside->channel, MESSAGE_LIMIT, limit, NULL);
    return STOPPED;
}

/* The command's other processes run on meanwhile. */
static bool stays_within_limits(void *data)
{
    Init *init = data;
    if (!init->is_over_limit && g_get_monotonic_time() >= init->next_poll_us)
        init->is_over_limit = enforce_limits(init) != RUNNING;
    return !init->is_over_limit;
}

static void take_snapshot(void *data)
{
    Init *init = data;
    init->awaits_snapshot = false;
    for (int reads = 0; decoys_check(&init->decoys, init->inside); reads++) {
        if (reads == BACKLOG_READS)
            return;
    }
    if (copy_out_snapshot(init->inside, stays_within_limits, init))
        channel_send(init->inside->channel, MESSAGE_SNAPSHOT, 0, NULL);
}

static CommandState read_stop_message(const Init *init)
{
    Message message;
    g_auto(Fd) fd = -1;
    return channel_receive(init->inside->channel, &message, &fd) ? STOPPED : ABANDONED;
}

static CommandState poll_once(Init *init)
{
    gint64 left_us = init->next_poll_us - g_get_monotonic_time();
    if (left_us <= 0)
        return enforce_limits(init);
    enum { CALLS, NAMES, DECOYS, CHANNEL, EXITS };
    struct pollfd watches[] = {
        [CALLS] = {init->child.listener, POLLIN}, [NAMES] = {init->loopback.names, POLLIN},
        [DECOYS] = {init->decoys.events, POLLIN}, [CHANNEL] = {init->inside->channel, POLLIN},
        [EXITS] = {init->exits, POLLIN},
    };
    poll(watches, G_N_ELEMENTS(watches), (int)(left_us / G_TIME_SPAN_MILLISECOND) + 1);
    if ((watches[CALLS].revents & POLLIN) != 0)
        observer_answer(init->inside, &init->loopback, init->child.listener,
                        init->awaits_snapshot ? take_snapshot : NULL, init);
    else if (watches[CALLS].revents != 0)
        init->child.listener = -1;
    if (init->is_over_limit)
        return STOPPED;
    if (watches[NAMES].revents != 0)
        loopback_answer_names(&init->loopback, init->inside);
    if (watches[DECOYS].revents != 0)
        decoys_check(&init->decoys, init->inside);
    if (watches[CHANNEL].revents != 0)
        return read_stop_message(init);
    return watches[EXITS].revents != 0 ? reap(init) : RUNNING;
}

/* Copying out holds several descriptors for each level of a tree. */
static void allow_many_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static CommandState watch_to_the_end(Init *init)
{
    allow_many_descriptors();
    observer_prepare(init->child.listener);
    init->awaits_snapshot = init->inside->plan->snapshot_folder != NULL;
    init->next_poll_us = g_get_monotonic_time() + POLL_INTERVAL_US;
    CommandState state = RUNNING;
    while (state == RUNNING)
        state = poll_once(init);
    /* A command that failed on a full disk or a refused fork may be gone before the next poll. */
    if (state == EXITED) {
        usage_expect_end(&init->usage);
        enforce_limits(init);
    }
    return state;
}

bool init_run(Inside *inside, GError **error)
{
    Init init = {inside, .decoys = DECOYS_INIT, .exit_status = EXIT_BY_SIGNAL + SIGKILL};
    bool started = set_up(&init, error) &&
                   channel_send(inside->channel, MESSAGE_STARTED, 0, NULL) &&
                   child_release(&init.child, error);
    CommandState state = started ? watch_to_the_end(&init) : ABANDONED;
    usage_end_all(inside);
    if (state == ABANDONED)
        return *error == NULL;
    decoys_check(&init.decoys, inside);
    decoys_remove(&init.decoys);
    copy_out_all(inside);
    channel_send(inside->channel, MESSAGE_FINISHED, init.exit_status, NULL);
    return true;
}
