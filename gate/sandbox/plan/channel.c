#include "gate/sandbox/plan/channel.h"

#include "gate/base/packet.h"

const char *const limit_keys[] = {"timeout", "cpu", "memory", "processes", "disk", "output", NULL};

bool channel_send(int channel, MessageKind kind, unsigned number, const char *text)
{
    Message message = {kind, number};
    if (text != NULL)
        g_strlcpy(message.text, text, sizeof message.text);
    return packet_send(channel, &message, offsetof(Message, text) + strlen(message.text), NULL);
}

bool channel_send_fd(int channel, MessageKind kind, unsigned number, int fd)
{
    const Message message = {kind, number};
    return packet_send(channel, &message, offsetof(Message, text), &(PacketFds){{fd}, 1});
}

bool channel_receive(int channel, Message *message, int *fd)
{
    PacketFds fds;
    ssize_t size =
        packet_receive(channel, message, offsetof(Message, text) + sizeof message->text - 1, &fds);
    *fd = fds.count > 0 ? fds.fds[0] : -1;
    if (size < (ssize_t)offsetof(Message, text))
        return false;
    message->text[(size_t)size - offsetof(Message, text)] = '\0';
    return true;
}
