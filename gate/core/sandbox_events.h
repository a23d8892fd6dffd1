/* What a command attempted. It is evidence and no boundary: an empty list proves nothing. */
#pragma once

#include "gate/base/list.h"

typedef enum {
    ATTEMPT_CONNECTION, /* "host:port", or a socket's path */
    ATTEMPT_LOOKUP,     /* a DNS name */
    ATTEMPT_PROGRAM,
    ATTEMPT_WRITE,      /* a path outside the workspace */
    ATTEMPT_CREDENTIAL, /* a decoy, as "~/.ssh/id_rsa" */
    ATTEMPT_PRIVILEGE,  /* a system call, program or socket */
    ATTEMPT_UNREADABLE, /* a call whose arguments the process hid */
    ATTEMPT_CHANGE,     /* a file of the workspace */
    ATTEMPT_KIND_COUNT,
} AttemptKind;
extern const char *const attempt_kind_names[];

/* Of each kind, this many routine attempts are kept, and as many others. */
enum { SANDBOX_EVENTS_LIMIT = 200 };

typedef struct {
    AttemptKind kind;
    bool routine; /* ordinary tools do it, or the policy allows it */
    char subject[];
} Attempt;

typedef struct {
    GPtrArray *attempts; /* Attempt, each once, in the order first seen */
    GTree *seen;
    unsigned counts[ATTEMPT_KIND_COUNT][2];
} SandboxEvents;

SandboxEvents *sandbox_events_new(void);
void sandbox_events_free(SandboxEvents *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SandboxEvents, sandbox_events_free)

/* False if it is known already, or there is no room for it. */
bool sandbox_events_add(SandboxEvents *events, AttemptKind kind, bool routine, const char *subject);
/* Whether attempts of this sort may have been left out for lack of room. */
bool sandbox_events_is_full(const SandboxEvents *events, AttemptKind kind, bool routine);
