#include "gate/base/cancel.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* A library call that never looks at the flag must not keep us alive. */
enum { UNWIND_SECONDS = 5 };

static atomic_int received;
static int event = -1;

static void on_signal(int number)
{
    int saved = errno;
    if (atomic_exchange(&received, number) == 0)
        alarm(UNWIND_SECONDS);
    eventfd_write(event, 1);
    errno = saved;
}

void cancel_install(void)
{
    event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    const struct sigaction action = {.sa_handler = on_signal};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
}

int cancel_fd(void)
{
    return event;
}

bool cancel_requested(void)
{
    return atomic_load(&received) != 0;
}

bool cancel_check(GError **error)
{
    return !cancel_requested() || fail(error, GATE_ERROR_CANCELLED, "interrupted");
}

bool cancel_sleep(unsigned milliseconds, GError **error)
{
    struct pollfd watch = {.fd = event, .events = POLLIN};
    poll(&watch, 1, (int)MIN(milliseconds, G_MAXINT));
    return cancel_check(error);
}

void cancel_finish(void)
{
    int number = atomic_load(&received);
    if (number != 0) {
        signal(number, SIG_DFL);
        raise(number);
    }
}
