/* Runs one command that nobody trusts. docs/security.md says what each level guarantees. */
#pragma once

#include "gate/base/pipes.h"
#include "gate/core/sandbox_events.h"
#include "gate/core/sandbox_settings.h"
#include "gate/sandbox/image.h"
#include "gate/sandbox/on_demand.h"
#include "gate/sandbox/plan/volume.h"

/* Asks for the files that the command has written to the workspace by the time that it first runs
 * one of `programs`, or writes to one of `writes`. These are globs. That call waits for the copy,
 * so nothing that follows from it has a part in the snapshot. It takes `observe`. */
typedef struct {
    const char *folder; /* of the host, or NULL for no snapshot */
    Strings programs, writes;
} SnapshotRequest;

/* All of it is borrowed. */
typedef struct {
    const SandboxSettings *settings;
    const Image *image; /* NULL for the host's system and toolchains */
    Strings argv;
    Strings env;      /* more variables, each NAME=value */
    const char *dir;  /* within the workspace; NULL for its top */
    Volumes *volumes; /* one of them is the workspace; their `copied` is filled in */
    /* NULL, or a shorter time limit that another thread may set at any time; 0 until then. */
    const _Atomic guint64 *lowered_timeout_ms;
    /* Those of the workspace, such as `.venv/bin`. They come first on PATH. */
    Strings program_folders;
    /* Files of the workspace, for `opened_watched`. */
    Strings watched;
    SnapshotRequest snapshot;
    OnDemand *on_demand; /* shown at its own path, or NULL */

    /* Takes what it prints on descriptor 1 or 2; false ends the command. */
    bool (*print)(void *data, int stream, const char *bytes, size_t size);
    void *print_data;
    /* NULL, or its standard input and output; `print` then takes only descriptor 2. */
    const PipeEnds *pipes;
    /* It must run while another command does, even if it then sees the tree at another path. */
    bool cannot_wait;
    /* The command takes the place of gate, which has no threads and exits next: it gets gate's
     * standard input, and its two streams stay apart. */
    bool foreground;
} SandboxJob;

typedef struct {
    Isolation isolation;
    const char *method; /* how the level was had, in a few words */
    int exit_status;    /* 128 plus the signal if one ended it */
    const char *limit;  /* the policy key of the limit that it hit, or NULL */
    gint64 duration_ms;
    guint64 timeout_ms;  /* the time limit that applied */
    char *workspace;     /* as the command saw it */
    char *left_behind;   /* a file that could not be copied out, and why, or NULL */
    bool left_optional;  /* the same happened in a volume that `is_optional` */
    bool opened_watched; /* also true if they could not be watched */
    gint64 snapshot_ms;  /* how long it had run when the snapshot was whole; 0 without one */
    /* For each of `watched`, when it was first opened before the snapshot, by the clock that stamps
     * files; or 0. */
    gint64 *opened_ns;
    GStrv unreachable; /* each "host:port" that it was allowed to reach, and could not */
    SandboxEvents *events;
} SandboxOutcome;

/* Uses the strongest level that works here, and never one below the settings'. NULL means that the
 * command was not run, or not to its end; the error then says how to get a sandbox. Thread-safe. */
SandboxOutcome *sandbox_run(const SandboxJob *job, GError **error);
void sandbox_outcome_free(SandboxOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SandboxOutcome, sandbox_outcome_free)

/* "the memory limit of 4.0 GiB (`sandbox.memory`)", for the key of a limit. The caller frees it. */
char *sandbox_describe_limit(const SandboxSettings *settings, const char *limit);
/* What the sandbox kept from the command, with the remedy, or NULL. The caller frees it. */
char *sandbox_describe_denial(const SandboxSettings *settings, const SandboxOutcome *outcome);
