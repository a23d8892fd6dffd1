/* The system calls that are refused or watched. All others are allowed. */
#pragma once

#include <seccomp.h>
#include <stddef.h>

typedef enum {
    CALL_REFUSED,   /* with `error`, quietly: programs try it and do without */
    CALL_FORBIDDEN, /* with EPERM, and reported */
    CALL_SET_ID,    /* reported if it asks for root */
    CALL_EXECUTE,
    CALL_WRITE,
    CALL_CONNECT,
    CALL_SEND_TO,
    CALL_SEND_MESSAGE,
    CALL_SEND_MESSAGES,
} CallKind;

typedef enum { AT_ANY_LEVEL, WITH_NAMESPACES, WITHOUT_NAMESPACES } CallLevel;

/* Which arguments name a file, counted from 1; `folder` is 0 for the current one. */
typedef struct {
    unsigned path, folder;
} PathArgument;

typedef struct {
    const char *name;
    int number;
    CallKind kind;
    int error;
    CallLevel level;
    PathArgument paths[2];
    /* Those that have an `op` must all hold for the row to apply. */
    struct scmp_arg_cmp conditions[2];
    /* If not 0, the argument, counted from 1, that holds open's flags; only writing is watched. */
    unsigned open_flags;
} Call;

extern const Call calls[];
extern const size_t call_count;
