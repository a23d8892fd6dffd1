/* All that a sandbox's init needs to know, worked out beforehand by the supervisor. */
#pragma once

#include "gate/base/error.h"
#include "gate/core/sandbox_events.h"
#include "gate/sandbox/plan/volume.h"

/* Outside the range that the kernel hands out, so that it is in nobody's way. */
enum { PROXY_PORT = 61328 };

typedef enum {
    METHOD_ROOT,
    METHOD_USER_NAMESPACE,
    METHOD_SUDO,
    METHOD_LANDLOCK,
    METHOD_COUNT,
} Method;

typedef struct {
    Method method;
    unsigned caller_uid, caller_gid;
    char *caller_home;
    /* What the paths of volumes start with: empty, except where nothing can be mounted. */
    char *prefix;
    char *image_root;  /* or NULL */
    GPtrArray *shown;  /* paths of the host that appear read-only, sorted */
    GPtrArray *hidden; /* files among those that appear empty */
    Volumes *volumes;
    bool copy_workspace;

    GPtrArray *argv, *env;
    char *dir;
    GPtrArray *ports; /* decimal: those that init listens on for the supervisor */
    GPtrArray *watched;
    char *snapshot_folder; /* or NULL; see SnapshotRequest for these three */
    GPtrArray *snapshot_programs, *snapshot_writes;
    bool online; /* it has the proxy */
    bool observe;
    guint64 memory, disk, processes, cpu_ms;
} Plan;

Plan *plan_new(Volumes *volumes);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

const Volume *plan_workspace(const Plan *plan);
/* Where the command finds a path that lies in a volume. The caller frees it. */
char *plan_locate(const Plan *plan, const char *path);

/* A descriptor of the plan's bytes, or -1. */
int plan_encode(Plan *plan, GError **error);
Plan *plan_decode(int fd, GError **error);
