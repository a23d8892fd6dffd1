#include "gate/sandbox/plan/channel.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

const char *const limit_keys[] = {"timeout", "cpu", "memory", "processes", "disk", "output", NULL};

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} ControlBuffer;

static bool transmit(int channel, Message *message, ControlBuffer *control)
{
    struct iovec body = {message, offsetof(Message, text) + strlen(message->text)};
    const struct msghdr packet = {
        .msg_iov = &body,
        .msg_iovlen = 1,
        .msg_control = control,
        .msg_controllen = control != NULL ? sizeof *control : 0,
    };
    return TEMP_FAILURE_RETRY(sendmsg(channel, &packet, MSG_NOSIGNAL)) >= 0;
}

bool channel_send(int channel, MessageKind kind, unsigned number, const char *text)
{
    Message message = {kind, number};
    if (text != NULL)
        g_strlcpy(message.text, text, sizeof message.text);
    return transmit(channel, &message, NULL);
}

bool channel_send_fd(int channel, MessageKind kind, unsigned number, int fd)
{
    Message message = {kind, number};
    ControlBuffer control = {.bytes = {0}};
    control.header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
    return transmit(channel, &message, &control);
}

bool channel_receive(int channel, Message *message, int *fd)
{
    ControlBuffer control;
    struct iovec body = {message, offsetof(Message, text) + sizeof message->text - 1};
    struct msghdr packet = {.msg_iov = &body,
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control};
    *fd = -1;
    ssize_t size;
    /* A peer that ends with messages unread causes one ECONNRESET, ahead of what it did send. */
    do
        size = recvmsg(channel, &packet, MSG_CMSG_CLOEXEC);
    while (size < 0 && (errno == EINTR || errno == ECONNRESET));
    if (size < (ssize_t)offsetof(Message, text))
        return false;
    message->text[(size_t)size - offsetof(Message, text)] = '\0';
    if (CMSG_FIRSTHDR(&packet) != NULL && control.header.cmsg_type == SCM_RIGHTS)
        memcpy(fd, CMSG_DATA(&control.header), sizeof *fd);
    return true;
}
