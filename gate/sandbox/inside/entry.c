/* The launcher: it takes the plan, makes the namespaces and the volumes, and starts init. */
#include "gate/sandbox/inside/entry.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "gate/sandbox/inside/files/root.h"
#include "gate/sandbox/inside/files/store.h"
#include "gate/sandbox/inside/init.h"
#include "gate/sandbox/inside/state/identity.h"

static int receive_fd(int channel, MessageKind kind)
{
    Message message;
    int fd = -1;
    return channel_receive(channel, &message, &fd) && message.kind == kind ? fd : -1;
}

static bool receive_plan(Inside *inside, GError **error)
{
    g_auto(Fd) encoded = receive_fd(inside->channel, MESSAGE_PLAN);
    for (int i = 0; i < STREAM_COUNT; i++)
        inside->streams[i] = receive_fd(inside->channel, MESSAGE_STREAM);
    if (encoded < 0 || inside->streams[STDERR_FILENO] < 0)
        return fail(error, GATE_ERROR_INPUT, SANDBOX_ARGUMENT " is for gate's own use");
    if ((inside->plan = plan_decode(encoded, error)) == NULL)
        return false;
    /* Both are used as C's lists of strings. */
    g_ptr_array_add(inside->plan->argv, NULL);
    g_ptr_array_add(inside->plan->env, NULL);
    return true;
}

static void reset_inherited_state(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    closefrom(STREAM_COUNT);
    umask(022);
}

/* Only a child enters a new PID namespace, so the launcher stays behind and waits. */
static bool become_first_process(GError **error)
{
    pid_t init = unshare(CLONE_NEWPID) == 0 ? fork() : -1;
    if (init <= 0)
        return init == 0 || fail_errno(error, "cannot make a PID namespace");
    closefrom(STDIN_FILENO);
    TEMP_FAILURE_RETRY(waitpid(init, NULL, 0));
    _exit(EXIT_SUCCESS);
}

static bool launch(Inside *inside, GError **error)
{
    if (!receive_plan(inside, error) || !identity_choose(inside, error))
        return false;
    /* Another process of the same user can read neither our memory nor our descriptors now. */
    prctl(PR_SET_DUMPABLE, 0);
    return stores_prepare(inside, error) &&
           (!inside_has_namespaces(inside) ||
            (root_gather(inside, error) && become_first_process(error))) &&
           init_run(inside, error);
}

int sandbox_main(G_GNUC_UNUSED char **argv)
{
    reset_inherited_state();
    Inside inside = {.channel = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STREAM_COUNT),
                     .events = sandbox_events_new()};
    GError *error = NULL;
    if (!launch(&inside, &error) &&
        !channel_send(inside.channel, MESSAGE_FAILURE, 0, error->message))
        g_printerr("gate: %s\n", error->message);
    /* Exit handlers would look for a system that is no longer in view. */
    _exit(error == NULL ? EXIT_SUCCESS : EXIT_FAILURE);
}
