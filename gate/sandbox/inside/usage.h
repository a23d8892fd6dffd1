/* What all of a command's processes use together, polled from /proc. */
#pragma once

#include "gate/sandbox/inside/state/inside.h"

typedef struct {
    const Inside *inside;
    guint64 disk_at_start;     /* without mounts, the size of the volumes */
    gint64 next_disk_check_us; /* likewise */
    unsigned ended;            /* 1 once the first process is gone, which still counts */
} Usage;

Usage usage_start(const Inside *inside);
/* The limit that is reached now, or LIMIT_NONE. */
Limit usage_check(Usage *usage);
/* Makes the next check a full one. */
void usage_expect_end(Usage *usage);

/* Kills every process of the command, and waits until all are gone. */
void usage_end_all(const Inside *inside);
