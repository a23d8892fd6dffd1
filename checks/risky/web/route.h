/* A route of a web application, however its framework declares it. */
#pragma once

#include "checks/risky/web/header.h"

typedef struct {
    char *name;  /* "DELETE /users/<id>", or its function's name */
    char *group; /* equal for the routes of one router or controller */
    unsigned first_line, last_line;
    bool is_read;     /* it answers GET */
    bool is_guarded;  /* it refuses those who are not logged in, or not allowed */
    bool may_be_open; /* it is public by its name or by its word, or looks at the user itself */
} Route;

/* NULL if the node being visited declares none. */
Route *route_read(const Syntax *syntax, Trail trail, const Decorators *decorators);
void route_free(void *data);

/* Whether the file may hold routes that must each bring their own guard. */
bool routes_may_be_in(const Blob *file);
/* Whether the class being visited has a guard for all of its routes. */
bool route_guard_covers_class(const Syntax *syntax, Trail trail, const Decorators *decorators);
