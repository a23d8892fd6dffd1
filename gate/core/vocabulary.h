/* The small closed sets that policies and reports name. Each list of names is indexed by its enum
 * and ends with NULL. Every zero value is the cautious one. */
#pragma once

#include "gate/base/list.h"

typedef enum { ACTION_BLOCK, ACTION_REVIEW, ACTION_NOTE, ACTION_OFF } Action;
extern const char *const action_names[];

typedef enum { VERDICT_BLOCK, VERDICT_REVIEW, VERDICT_PASS } Verdict;
extern const char *const verdict_names[];

typedef enum {
    SEVERITY_CRITICAL,
    SEVERITY_HIGH,
    SEVERITY_MEDIUM,
    SEVERITY_LOW,
    SEVERITY_UNKNOWN,
    SEVERITY_COUNT,
} Severity;
extern const char *const severity_names[];

/* How sure a check is. It bounds the action, whatever the policy gives the rule. */
typedef enum {
    CONFIDENCE_CONFIRMED,
    CONFIDENCE_DOUBTFUL,      /* review at most */
    CONFIDENCE_INFORMATIONAL, /* a note at most */
} Confidence;
extern const char *const confidence_names[];

/* In the order of the report. */
typedef enum {
    STAGE_LINT,
    STAGE_SECRETS,
    STAGE_SCA,
    STAGE_SETUP,
    STAGE_FOCUSED,
    STAGE_BROAD,
    STAGE_COUNT,
} StageId;
extern const char *const stage_names[];

typedef enum { STATUS_ERROR, STATUS_FAILED, STATUS_PASSED, STATUS_SKIPPED } StageStatus;
extern const char *const status_names[];

typedef enum { ISOLATION_NAMESPACES, ISOLATION_LANDLOCK } Isolation;
extern const char *const isolation_names[];

/* The index of `name` in `names`, whatever its case, or -1. */
int vocabulary_find(Strings names, const char *name);
