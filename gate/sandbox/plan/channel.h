/* The socket between the supervisor and a sandbox's init. The command never holds it, and when it
 * closes, however gate ended, init ends everything inside. */
#pragma once

#include <limits.h>

#include "gate/base/text.h"

enum { STREAM_COUNT = 3 };

typedef enum {
    LIMIT_TIMEOUT,
    LIMIT_CPU,
    LIMIT_MEMORY,
    LIMIT_PROCESSES,
    LIMIT_DISK,
    LIMIT_OUTPUT,
    LIMIT_NONE,
} Limit;
extern const char *const limit_keys[];

typedef enum {
    /* To init. */
    MESSAGE_PLAN,   /* a descriptor of the encoded plan */
    MESSAGE_STREAM, /* a descriptor for the command; three come, in order */
    MESSAGE_STOP,
    /* From init. */
    MESSAGE_FAILURE,  /* text */
    MESSAGE_LISTENER, /* a descriptor, and its port inside */
    MESSAGE_STARTED,
    MESSAGE_ATTEMPT,        /* an AttemptKind and its subject */
    MESSAGE_ROUTINE,        /* likewise */
    MESSAGE_OPENED_WATCHED, /* its index, and the time in nanoseconds; no text if it may be any */
    MESSAGE_SNAPSHOT,       /* all of it has been copied out */
    MESSAGE_LIMIT,          /* a Limit */
    MESSAGE_REMOVED,        /* a volume's index and a path */
    MESSAGE_LEFT_BEHIND,    /* a volume's index and text */
    MESSAGE_FINISHED,       /* the exit status; nothing of the command runs any more */
} MessageKind;

typedef struct {
    MessageKind kind;
    unsigned number;
    char text[PATH_MAX];
} Message;

/* `text` may be NULL, and is cut if it is too long. */
bool channel_send(int channel, MessageKind kind, unsigned number, const char *text);
bool channel_send_fd(int channel, MessageKind kind, unsigned number, int fd);

/* False at the end. `*fd` is a descriptor that the caller owns, or -1. */
bool channel_receive(int channel, Message *message, int *fd);
