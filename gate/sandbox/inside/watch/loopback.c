#include "gate/sandbox/inside/watch/loopback.h"

#include <net/if.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>

#include "gate/sandbox/inside/watch/dns.h"
#include "gate/sandbox/inside/watch/routine.h"

enum { DNS_PORT = 53, QUERY_LIMIT = 1024, LENGTH_SIZE = 2 };

static bool bring_up(GError **error)
{
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING};
    g_auto(Fd) fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    return ioctl(fd, SIOCSIFFLAGS, &request) == 0 || fail_errno(error, "cannot bring loopback up");
}

static int bind_socket(const char *host, unsigned port, int type)
{
    Address address;
    address_parse(&address, host, port);
    g_auto(Fd) fd = socket(address.any.sa_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool bound = fd >= 0 && bind(fd, &address.any, address_size(&address)) == 0 &&
                 (type != SOCK_STREAM || listen(fd, SOMAXCONN) == 0);
    return bound ? g_steal_fd(&fd) : -1;
}

static bool open_port(Loopback *loopback, const Inside *inside, unsigned port, GError **error)
{
    bool is_private = inside_has_namespaces(inside);
    g_auto(Fd) v4 = bind_socket("127.0.0.1", is_private ? port : 0, SOCK_STREAM);
    Address route;
    if (v4 < 0 || getsockname(v4, &route.any, &(socklen_t){sizeof route}) != 0)
        return fail_errno(error, "cannot listen on port %u inside", port);
    g_array_append_val(loopback->routes, route);
    channel_send_fd(inside->channel, MESSAGE_LISTENER, port, v4);
    g_auto(Fd) v6 = is_private ? bind_socket("::1", port, SOCK_STREAM) : -1;
    if (v6 >= 0)
        channel_send_fd(inside->channel, MESSAGE_LISTENER, port, v6);
    return true;
}

static bool watch(const Loopback *loopback, int fd)
{
    struct epoll_event event = {EPOLLIN, {.fd = fd}};
    return fd >= 0 && epoll_ctl(loopback->names, EPOLL_CTL_ADD, fd, &event) == 0;
}

static bool open_name_server(Loopback *loopback, GError **error)
{
    loopback->names = epoll_create1(EPOLL_CLOEXEC);
    loopback->udp = bind_socket("127.0.0.1", DNS_PORT, SOCK_DGRAM);
    loopback->tcp = bind_socket("127.0.0.1", DNS_PORT, SOCK_STREAM);
    return (watch(loopback, loopback->udp) && watch(loopback, loopback->tcp)) ||
           fail_errno(error, "cannot start the name server inside");
}

bool loopback_open(Loopback *loopback, const Inside *inside, GError **error)
{
    *loopback = (Loopback){-1, -1, -1, g_array_new(FALSE, FALSE, sizeof(Address))};
    if (inside_has_namespaces(inside) && (!bring_up(error) || !open_name_server(loopback, error)))
        return false;
    FOR_EACH(const char, port, inside->plan->ports) {
        if (!open_port(loopback, inside, atoi(port), error))
            return false;
    }
    return true;
}

/* Turns the query into its answer, and gives the size of that; 0 if it is no query. */
static size_t answer(Inside *inside, char *query, ssize_t size)
{
    size_t end = 0;
    g_autofree char *name = dns_read_question(&(Blob){"query", query, MAX(size, 0)}, &end);
    if (name == NULL)
        return 0;
    inside_report(inside, ATTEMPT_LOOKUP, routine_lookup(name), name);
    dns_refuse(query);
    return end;
}

static void answer_datagram(Inside *inside, int fd)
{
    char query[QUERY_LIMIT];
    Address peer;
    socklen_t peer_size = sizeof peer;
    size_t size =
        answer(inside, query, recvfrom(fd, query, sizeof query, 0, &peer.any, &peer_size));
    if (size > 0)
        sendto(fd, query, size, 0, &peer.any, peer_size);
}

/* Over TCP each message follows its length. */
static void answer_stream(Inside *inside, int fd)
{
    char bytes[QUERY_LIMIT];
    ssize_t got = recv(fd, bytes, sizeof bytes, 0);
    if (got <= 0)
        close(fd);
    for (ssize_t at = 0; got - at > LENGTH_SIZE;) {
        guint16 length;
        memcpy(&length, bytes + at, LENGTH_SIZE);
        ssize_t taken = MIN(ntohs(length), got - at - LENGTH_SIZE);
        size_t size = answer(inside, bytes + at + LENGTH_SIZE, taken);
        length = htons(size);
        memcpy(bytes + at, &length, LENGTH_SIZE);
        send(fd, bytes + at, LENGTH_SIZE + size, MSG_NOSIGNAL);
        at += LENGTH_SIZE + taken;
    }
}

void loopback_answer_names(const Loopback *loopback, Inside *inside)
{
    struct epoll_event event;
    if (epoll_wait(loopback->names, &event, 1, 0) != 1)
        return;
    if (event.data.fd == loopback->udp)
        answer_datagram(inside, loopback->udp);
    else if (event.data.fd == loopback->tcp)
        watch(loopback, accept4(loopback->tcp, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC));
    else
        answer_stream(inside, event.data.fd);
}

int loopback_dial(const Loopback *loopback, const Inside *inside, const Address *address)
{
    g_autofree char *port = g_strdup_printf("%u", address_port(address));
    unsigned index = 0;
    if (address_classify(address) != ADDRESS_LOOPBACK ||
        !g_ptr_array_find_with_equal_func(inside->plan->ports, port, g_str_equal, &index))
        return -1;
    const Address *route = &g_array_index(loopback->routes, Address, index);
    g_auto(Fd) fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return connect(fd, &route->any, address_size(route)) == 0 ? g_steal_fd(&fd) : -1;
}
