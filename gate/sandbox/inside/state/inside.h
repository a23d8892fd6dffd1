/* What the launcher and init know. Both live for one command, so they free nothing of this. */
#pragma once

#include "gate/base/file.h"
#include "gate/sandbox/plan/channel.h"
#include "gate/sandbox/plan/plan.h"

/* The one file system that holds all that a command writes is mounted here while the sandbox is
 * built. Every Linux has this folder, and nothing that is to be shown lies below it. */
#define STAGING "/dev/pts"

typedef struct {
    Plan *plan;
    int channel;
    int streams[STREAM_COUNT];
    uid_t uid; /* the command's */
    gid_t gid;
    int disk;                /* a folder on which its writing is measured */
    GPtrArray *stores;       /* Store, in the order of the plan's volumes */
    GArray *binds;           /* private to root.c */
    struct timespec started; /* by the clock that stamps files */
    SandboxEvents *events;   /* what was reported already */
} Inside;

static inline bool inside_has_namespaces(const Inside *inside)
{
    return inside->plan->method != METHOD_LANDLOCK;
}

/* Whether the set-up runs as the real root, and the command as somebody else. */
static inline bool inside_is_privileged(const Inside *inside)
{
    return inside->plan->method == METHOD_ROOT || inside->plan->method == METHOD_SUDO;
}

static inline void inside_report(Inside *inside, AttemptKind kind, bool routine,
                                 const char *subject)
{
    if (inside->plan->observe && sandbox_events_add(inside->events, kind, routine, subject))
        channel_send(inside->channel, routine ? MESSAGE_ROUTINE : MESSAGE_ATTEMPT, kind, subject);
}
