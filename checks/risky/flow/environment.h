/* What the variables hold at the place that a walk has come to. */
#pragma once

#include "checks/risky/flow/taint.h"

typedef struct Environment Environment;
Environment *environment_new(Arena *arena);
void environment_free(Environment *environment);

void environment_enter_function(Environment *environment);
void environment_leave_function(Environment *environment);

/* False if nothing has that name. */
bool environment_read(Environment *environment, const char *name, uint32_t byte,
                      const Taint **taint);

typedef struct {
    uint32_t start;   /* of the expression that gives the value */
    uint32_t reach;   /* the end of the branch, after which the old value may hold again */
    bool is_outwards; /* a variable of a function around this one is meant, if there is one */
} Write;
void environment_write(Environment *environment, const char *name, const Taint *taint, Write write);
