/* What a function asks before it goes on, and whether it refuses. */
#pragma once

#include "checks/syntax/flow/tokens.h"

typedef enum {
    CONDITION_CLAUSE,    /* one alternative of a branch's condition, or a part of an assertion */
    CONDITION_CALL,      /* `code` is the last word of what is called */
    CONDITION_ATTRIBUTE, /* a decorator, annotation, filter or middleware; `code` is its name */
    CONDITION_ERROR,     /* Go's `if err != nil`; `code` is the call that gave the error */
} ConditionKind;

/* What happens when it holds. Each is stronger than the one before. */
typedef enum {
    OUTCOME_NONE, /* it at most logs; or the error is assigned to `_` */
    OUTCOME_OTHER,
    OUTCOME_LEAVES, /* it returns, or is the arm of a `switch` */
    OUTCOME_REFUSES,
} Outcome;

typedef struct {
    ConditionKind kind;
    Outcome outcome;
    char *code;
    char *refusal; /* the code that refuses, or NULL */
    /* String maps. `user.id > 3` has the path `user.id`, the root `user` and the literal `3`. */
    GTree *paths, *roots, *literals;
    unsigned line, last_line;
    bool is_exception; /* its branch leaves before a refusal that would follow */
    bool stands_alone; /* a call that is a statement, and no logging */
} Condition;

/* Words of who may do what. */
#define PERMISSION_WORDS                                                                           \
    "(?i)owner|admin|permi(t|ssion)|authori[sz]|authentic|\\bauth\\b|role|logged|log_?in|staff|"   \
    "superuser|tenant|csrf|signature|(user|author|account)_?\\.?id|current_?user|\\bcan_|allowed"
