/* What the statements of a short body do, in any language. */
#pragma once

#include "checks/syntax/flow/tokens.h"

typedef enum {
    STEP_OTHER,
    STEP_NOTHING, /* `pass`, `...`, `_ = x` */
    STEP_SKIP,    /* `continue`, `break` */
    STEP_LOG,
    STEP_RETURN, /* or a constant that is the value of its block */
    STEP_ASSIGN,
    STEP_THROW, /* or it panics, or ends the program */
} StepKind;

typedef struct {
    StepKind kind;
    TSNode node;
    Tokens *tokens;
    char *code;          /* see `tokens_code` */
    size_t value;        /* the first token of what is returned or assigned; else 0 */
    Constancy constancy; /* of the tokens from there on */
} Step;

/* A GPtrArray that owns its Step. */
typedef GPtrArray Steps;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steps, g_ptr_array_unref)

/* A longer body is cut in the middle, where it gets one STEP_OTHER. */
enum { STEPS_LIMIT = 12 };

/* The statements of a block, or the one statement or expression that stands in its place. */
Steps *steps_of(const Syntax *syntax, TSNode body);
Steps *steps_of_all(const Syntax *syntax, const Nodes *bodies);
/* NULL if there is none. */
const Step *steps_last(const Steps *steps);
/* The only step that is not logging, a skip or nothing; NULL if there are none or several. */
const Step *steps_only(const Steps *steps);
/* Whether they at most log or skip. */
bool steps_are_idle(const Steps *steps);
/* The code of what the step returns or assigns. The caller frees it. */
char *step_value(const Step *step);

bool node_is_block(TSNode node);
/* A function's or a handler's body. */
TSNode node_body(TSNode node);
