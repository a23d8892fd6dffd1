/* The frames and errors in the text of a failure, in any runner's format. */
#pragma once

#include "gate/base/text.h"

typedef struct {
    char *file; /* as it is written */
    unsigned line;
    char *function; /* may be qualified, or NULL */
} StackFrame;

typedef struct {
    GPtrArray *frames; /* StackFrame, the innermost first */
    GPtrArray *errors; /* "KeyError: 'id'": the one that ended the test, then any behind it */
    char *statement;   /* the source of the innermost frame, where Python quotes it; or NULL */
    bool is_python;
} Stack;

Stack stack_read(const char *text);
void stack_clear(Stack *stack);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stack, stack_clear)
