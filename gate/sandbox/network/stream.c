#include "gate/sandbox/network/stream.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>

#include "gate/base/file.h"

enum { CONNECT_MS = 15000, RELAY_BUFFER = 64 * 1024 };

GArray *stream_resolve(const Endpoint *endpoint)
{
    GArray *addresses = g_array_new(FALSE, FALSE, sizeof(Address));
    struct addrinfo *found = NULL;
    if (getaddrinfo(endpoint->host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found))
        return addresses;
    for (const struct addrinfo *each = found; each != NULL; each = each->ai_next) {
        Address address = {0};
        memcpy(&address, each->ai_addr, MIN(each->ai_addrlen, sizeof address));
        address.v4.sin_port = htons(endpoint->port);
        g_array_append_val(addresses, address);
    }
    freeaddrinfo(found);
    return addresses;
}

static bool wait_at_most(int socket, short events, int stop, int milliseconds)
{
    struct pollfd watches[] = {{socket, events}, {stop, POLLIN}};
    return TEMP_FAILURE_RETRY(poll(watches, 2, milliseconds)) > 0 && watches[1].revents == 0;
}

bool stream_wait(int socket, short events, int stop)
{
    return wait_at_most(socket, events, stop, -1);
}

int stream_connect(const GArray *addresses, int stop)
{
    for (unsigned i = 0; i < addresses->len; i++) {
        const Address *address = &g_array_index(addresses, Address, i);
        g_auto(Fd) fd =
            socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (fd < 0 || (connect(fd, &address->any, address_size(address)) && errno != EINPROGRESS))
            continue;
        int problem = 0;
        if (wait_at_most(fd, POLLOUT, stop, CONNECT_MS) &&
            getsockopt(fd, SOL_SOCKET, SO_ERROR, &problem, &(socklen_t){sizeof problem}) == 0 &&
            problem == 0)
            return g_steal_fd(&fd);
    }
    return -1;
}

bool stream_write(int socket, const char *bytes, size_t size, int stop)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(socket, bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && (errno != EAGAIN || !stream_wait(socket, POLLOUT, stop)))
            return false;
        done += (size_t)MAX(sent, 0);
    }
    return true;
}

static bool ends_head(const GString *head)
{
    const char *tail = head->str + head->len - MIN(head->len, strlen("\n\r\n"));
    return g_str_has_suffix(tail, "\n\r\n") || g_str_has_suffix(tail, "\n\n");
}

GString *stream_read_head(int socket, size_t limit, int stop)
{
    g_autoptr(GString) head = g_string_new(NULL);
    while (!ends_head(head)) {
        char bytes[KIB];
        ssize_t seen =
            stream_wait(socket, POLLIN, stop) ? recv(socket, bytes, sizeof bytes, MSG_PEEK) : 0;
        if (seen <= 0 || head->len > limit)
            return NULL;
        ssize_t used = 0;
        while (used < seen && !ends_head(head))
            g_string_append_c(head, bytes[used++]);
        if (recv(socket, bytes, used, 0) != used)
            return NULL;
    }
    return g_steal_pointer(&head);
}

typedef struct {
    int from, to;
    size_t start, end;
    bool ended;
    char bytes[RELAY_BUFFER];
} Direction;

static struct pollfd watch_direction(const Direction *direction)
{
    if (direction->start < direction->end)
        return (struct pollfd){direction->to, POLLOUT};
    return (struct pollfd){direction->ended ? -1 : direction->from, POLLIN};
}

/* False if the connection broke. */
static bool advance(Direction *direction)
{
    if (direction->start == direction->end) {
        ssize_t got = recv(direction->from, direction->bytes, sizeof direction->bytes, 0);
        if (got < 0)
            return errno == EAGAIN;
        direction->start = 0;
        direction->end = (size_t)got;
        direction->ended = got == 0;
        if (direction->ended)
            return shutdown(direction->to, SHUT_WR) == 0;
    }
    ssize_t sent = send(direction->to, direction->bytes + direction->start,
                        direction->end - direction->start, MSG_NOSIGNAL);
    direction->start += (size_t)MAX(sent, 0);
    return sent >= 0 || errno == EAGAIN;
}

void stream_relay(int left, int right, int stop)
{
    Direction directions[] = {{left, right}, {right, left}};
    for (int i = 0; i < 2; i++)
        setsockopt(directions[i].to, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    while (!directions[0].ended || !directions[1].ended) {
        struct pollfd watches[] = {
            watch_direction(&directions[0]), watch_direction(&directions[1]), {stop, POLLIN}};
        if (TEMP_FAILURE_RETRY(poll(watches, G_N_ELEMENTS(watches), -1)) < 0 ||
            watches[2].revents != 0)
            return;
        for (int i = 0; i < 2; i++) {
            if (watches[i].revents != 0 && !advance(&directions[i]))
                return;
        }
    }
}
