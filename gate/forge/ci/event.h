/* What the CI system says about the job that gate runs in. */
#pragma once

#include "gate/forge/locate.h"

typedef enum {
    EVENT_NONE,  /* not in CI, or in a job that names no commit */
    EVENT_PULL,  /* about a pull request; the number or the head may be missing */
    EVENT_QUEUE, /* about the merge queue's commit for a pull request */
    EVENT_PUSH,  /* about a branch or a tag; without a base if it is new or a timer fired */

} EventKind;

/* A text that is not known is NULL. */
typedef struct {
    EventKind kind;
    const char *name;       /* as the CI system calls it */
    ForgeLocation location; /* borrowed from the environment */
    const char *workspace;
    char *run_url;
    const char
        *pipeline; /* GitLab's, if it runs on the head or its test merge, in the project itself */

    Pull pull;            /* for any kind, the two sides; for some, the rest */
    ObjectId checked_out; /* for a pull request, this may be the forge's test merge */
    char *ref;            /* where the head can be fetched, if not from a pull request */
    char *default_branch;
    bool privileged;       /* the job has secrets and may write, even for a fork */
    bool invalidates_pass; /* what happened can undo a pass of the same head */
    bool needs_no_checks;  /* it can bring a decision at most, and nobody asked for a rerun */
} Event;

bool event_read(Event *event, GError **error);
void event_clear(Event *event);
/* From now on neither this process nor its children find an event, or set a job's outputs. */
void event_hide(void);

/* For the readers of each CI system. */
bool event_read_actions(Event *event, GError **error);
void event_read_gitlab(Event *event);
/* NULL if the variable is unset or empty. */
const char *event_variable(const char *name);
/* Leaves `id` as none for the zeros that stand for no commit. */
void event_parse_commit(ObjectId *id, const char *text);
