#pragma once

#include "gate/core/vocabulary.h"

/* A `sandbox:` map of the policy. All of it is borrowed; a NULL list was not given. */
typedef struct {
    Isolation isolation; /* the least that is accepted */
    Strings network;
    Strings ports;                /* decimal, 1 to 65535 */
    guint64 memory, disk, output; /* bytes */
    guint64 cpu_ms, timeout_ms;
    guint64 processes;
    Strings env; /* "NAME" to pass the caller's value on, or "NAME=value" */
    Strings read;
    Strings keep;
    const char *image;
    bool observe;
    bool copy; /* the workspace is a copy, not an overlay */
} SandboxSettings;
