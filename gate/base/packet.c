#include "gate/base/packet.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(PACKET_FD_LIMIT * sizeof(int))];
} ControlBuffer;

bool packet_send(int socket, const void *bytes, size_t size, const PacketFds *fds)
{
    struct iovec body = {(void *)bytes, size};
    struct msghdr packet = {.msg_iov = &body, .msg_iovlen = 1};
    ControlBuffer control = {.bytes = {0}};
    if (fds != NULL) {
        size_t length = fds->count * sizeof(int);
        control.header = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(length), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(&control.header), fds->fds, length);
        packet.msg_control = &control;
        packet.msg_controllen = CMSG_SPACE(length);
    }
    return TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL)) >= 0;
}

ssize_t packet_receive(int socket, void *bytes, size_t room, PacketFds *fds)
{
    ControlBuffer control;
    struct iovec body = {bytes, room};
    struct msghdr packet = {.msg_iov = &body,
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control};
    ssize_t size;
    /* A peer that ends with messages unread causes one ECONNRESET, ahead of what it did send. */
    do
        size = recvmsg(socket, &packet, MSG_CMSG_CLOEXEC);
    while (size < 0 && (errno == EINTR || errno == ECONNRESET));
    fds->count = 0;
    if (size > 0 && CMSG_FIRSTHDR(&packet) != NULL && control.header.cmsg_type == SCM_RIGHTS) {
        fds->count = (control.header.cmsg_len - CMSG_LEN(0)) / sizeof(int);
        memcpy(fds->fds, CMSG_DATA(&control.header), fds->count * sizeof(int));
    }
    return size;
}
