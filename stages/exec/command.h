/* Runs the project's own commands, each in a fresh sandbox on a throw-away tree. */
#pragma once

#include "gate/base/pipes.h"
#include "stages/engine/run.h"

typedef enum { SIDE_HEAD, SIDE_BASE } Side;

typedef struct {
    StageId stage;
    const char *label; /* for the live line and the log's name: "pytest on the base" */
    Side side;         /* whose `setup` it sees */
    /* NULL for the side's own tree: the head merged into the base, or the base. Otherwise any
     * commit of the view, such as the base's code with the head's tests. */
    const ObjectId *commit;
    /* For `sh -c`. $GATE_IN is a read-only folder with the files of `inputs`, $GATE_OUT an empty
     * one whose files come back, and $GATE_SEED the run's seed. */
    const char *script;
    const char *dir;    /* within the tree; NULL for its top */
    Strings env;        /* more variables, each NAME=value */
    const char *inputs; /* a folder of the host, or NULL */
    Strings collect;    /* globs, from the top of the tree, of files it writes that come back too */
    const SandboxSettings *sandbox;
    guint64 timeout_ms; /* 0 for the sandbox's */
    /* NULL, or a shorter time limit that another thread may set at any time; 0 until then. */
    const _Atomic guint64 *lowered_timeout_ms;
    /* `tree/` gets every regular file that it wrote, with its executable bit, and `deleted` is
     * filled in. If anything could not come back, such as a link, command_run fails. */
    bool collect_changes;
    /* An earlier result's `build`, to start from, or NULL. With `keeps_build`, this one has one. */
    GTree *build;
    bool keeps_build;
    /* What shows that the first test is about to start, for a `snapshot`; see SnapshotRequest. */
    Strings test_programs, test_writes;
    bool finds_leftovers;
    const PipeEnds *pipes; /* NULL, or its standard input and output, which is then not logged */
    bool is_on_the_side;   /* one such command may run beyond --jobs */
} Command;

/* For all that comes back in `out/`, and again for `tree/`. */
#define COMMAND_RETURN_LIMIT (256 * MIB)

typedef struct CommandEvents CommandEvents;
typedef struct Snapshot Snapshot;

typedef struct {
    int exit_status;   /* 128 plus the signal if one ended it */
    const char *limit; /* the policy key of the limit that it hit ("timeout", "memory"), or NULL */
    gint64 duration_ms;
    guint64 timeout_ms; /* the time limit that applied */
    const char *isolation;
    char *workspace; /* the tree's path as the command saw it, to make its paths relative */
    /* A folder of the host that lasts as long as the run. It holds only regular files: `log` (both
     * streams, scrubbed), `out/` (from $GATE_OUT) and `tree/` (what `collect` matched). All of it
     * is hostile: have a worker read it, with file_read_beneath. */
    char *folder;
    /* What the sandbox kept from it, with the remedy, or NULL: a refused connection, a submodule
     * that the checkout lacks. It explains a failure that the base shares. */
    char *denial;
    /* It ran on the base, but with dependencies or submodules that are the head's and differ. */
    bool borrowed_dependencies;
    bool lacks_packages; /* `setup` could not install those of its project */
    /* Why the tests did not run the tree's own code, or NULL. */
    char *stale;
    GStrv deleted;      /* with `collect_changes`: the files that it deleted */
    GTree *build;       /* see build_cache.h; NULL unless all of it could be kept */
    Snapshot *snapshot; /* see snapshot.h; or NULL */
    /* With `finds_leftovers`: it is known to have left no file behind that a test could meet. */
    bool is_tidy;
    CommandEvents *events; /* what it attempted */
} CommandResult;

/* Waits for one of the --jobs slots, runs the command and records it, with its log, in the report.
 * Threads may call it side by side. NULL means that it could not be run at all: there is no
 * sandbox, `setup` failed, or a signal came. */
CommandResult *command_run(Run *run, const Command *command, GError **error);
void command_result_free(CommandResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommandResult, command_result_free)

/* Adds the `sandbox/` findings for what `head` attempted, or the limit it hit, where the base does
 * not. Call it for each run on the head. If there is something to compare and `base` is NULL, it
 * runs `on_base` itself. A `stale` head is `gate/incomplete`. A run raises each finding once. */
bool command_compare_events(Run *run, const CommandResult *head, const CommandResult *base,
                            const Command *on_base, FindingList *findings, GError **error);
/* Whether command_compare_events has anything to compare with the base. */
bool command_needs_base(Run *run, const CommandResult *head);
