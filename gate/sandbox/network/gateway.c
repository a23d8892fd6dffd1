#include "gate/sandbox/network/gateway.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "gate/base/file.h"
#include "gate/sandbox/network/proxy.h"
#include "gate/sandbox/network/stream.h"
#include "gate/sandbox/plan/plan.h"

enum { FULL_PAUSE_US = 20000 };

/* Counted, because a thread that waits for a name server cannot be hurried. */
struct Gateway {
    GStrv network;
    int stop;
    atomic_uint tasks;
    atomic_size_t refusals;
    GMutex lock;
    SandboxEvents *events;
    GTree *answered; /* for each target that was tried, whether it ever did */
};

typedef struct Task {
    Gateway *gateway;
    int socket;
    unsigned port;
    void (*work)(const struct Task *task);
} Task;

Gateway *gateway_open(Strings network, GError **error)
{
    int stop = eventfd(0, EFD_CLOEXEC);
    if (stop < 0) {
        fail_errno(error, "cannot prepare the sandbox's network");
        return NULL;
    }
    Gateway *gateway = g_atomic_rc_box_new0(Gateway);
    gateway->network = g_strdupv((char **)network);
    gateway->stop = stop;
    gateway->events = sandbox_events_new();
    gateway->answered = string_map_new(NULL);
    return gateway;
}

static void gateway_clear(void *data)
{
    Gateway *gateway = data;
    g_strfreev(gateway->network);
    close(gateway->stop);
    sandbox_events_free(gateway->events);
    g_tree_unref(gateway->answered);
}

void gateway_close(Gateway *gateway)
{
    eventfd_write(gateway->stop, 1);
    g_atomic_rc_box_release_full(gateway, gateway_clear);
}

static void end_task(Task *task)
{
    close(task->socket);
    task->gateway->tasks--;
    g_atomic_rc_box_release_full(task->gateway, gateway_clear);
    g_free(task);
}

static void *run_task(void *data)
{
    Task *task = data;
    task->work(task);
    end_task(task);
    return NULL;
}

static void start_task(Task model)
{
    Task *task = g_memdup2(&model, sizeof model);
    g_atomic_rc_box_acquire(task->gateway)->tasks++;
    GThread *thread = g_thread_try_new("gateway", run_task, task, NULL);
    if (thread != NULL)
        g_thread_unref(thread);
    else
        end_task(task);
}

static void note_target(void *data, const char *target, bool allowed)
{
    Gateway *gateway = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gateway->lock);
    sandbox_events_add(gateway->events, ATTEMPT_CONNECTION, allowed, target);
}

static void note_answer(void *data, const char *target, bool answered)
{
    Gateway *gateway = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gateway->lock);
    if (g_tree_nnodes(gateway->answered) < SANDBOX_EVENTS_LIMIT &&
        g_tree_lookup(gateway->answered, target) == NULL)
        string_map_put(gateway->answered, target, answered ? gateway : NULL);
}

static void serve_proxy(const Task *task)
{
    Gateway *gateway = task->gateway;
    proxy_serve(&(Proxy){(Strings)gateway->network, gateway->stop, note_target, gateway,
                         note_answer, &gateway->refusals},
                task->socket);
}

static void forward_port(const Task *task)
{
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(Address));
    FOR_EACH_STRING(loopback, STRINGS("127.0.0.1", "::1")) {
        Address address;
        address_parse(&address, loopback, task->port);
        g_array_append_val(addresses, address);
    }
    g_autofree char *target = g_strdup_printf("localhost:%u", task->port);
    note_target(task->gateway, target, true);
    g_auto(Fd) server = stream_connect(addresses, task->gateway->stop);
    note_answer(task->gateway, target, server >= 0);
    if (server >= 0)
        stream_relay(task->socket, server, task->gateway->stop);
}

static void accept_clients(const Task *task)
{
    while (stream_wait(task->socket, POLLIN, task->gateway->stop)) {
        int client = task->gateway->tasks < GATEWAY_CONNECTION_LIMIT
                         ? accept4(task->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)
                         : -1;
        if (client < 0)
            g_usleep(FULL_PAUSE_US);
        else
            start_task((Task){task->gateway, client, task->port,
                              task->port == PROXY_PORT ? serve_proxy : forward_port});
    }
}

void gateway_serve(Gateway *gateway, int listener, unsigned port)
{
    if (listener >= 0)
        start_task((Task){gateway, listener, port, accept_clients});
}

bool gateway_lists(const Gateway *gateway, const char *host)
{
    Endpoint endpoint;
    return endpoint_parse(&endpoint, host) && network_lists((Strings)gateway->network, &endpoint);
}

void gateway_report(Gateway *gateway, SandboxEvents *events)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gateway->lock);
    FOR_EACH(const Attempt, attempt, gateway->events->attempts) {
        sandbox_events_add(events, attempt->kind, attempt->routine, attempt->subject);
    }
}

GStrv gateway_list_unreachable(Gateway *gateway)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gateway->lock);
    g_autoptr(GStrvBuilder) targets = g_strv_builder_new();
    FOR_EACH_NODE(node, gateway->answered) {
        if (g_tree_node_value(node) == NULL)
            g_strv_builder_add(targets, g_tree_node_key(node));
    }
    return g_strv_builder_end(targets);
}
