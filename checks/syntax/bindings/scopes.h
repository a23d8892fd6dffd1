/* What the names of a file are bound to, as far as one file tells. */
#pragma once

#include "checks/syntax/shapes.h"

typedef struct {
    char *import;   /* the dotted name that was imported, or NULL */
    TSNode value;   /* otherwise what was assigned; absent if that is unknown */
    bool appends;   /* the value was added to what the name held */
    bool is_number; /* its declared type can hold no text */
    uint32_t start; /* it holds from this byte on */
    uint32_t reach; /* and for certain up to this one, where its block ends */
} Binding;

enum { BINDING_LIMIT = 32 };

/* The bindings that may hold at one place, the earliest first. */
typedef struct {
    const Binding *items;
    size_t count; /* 0 for a name that the file never binds */
    bool is_cut;  /* earlier ones were left out */
} Bindings;

GArray *scopes_new(void);

/* These are called in the order of the file. */
void scopes_open(Syntax *syntax, TSNode node);
/* Binds a name in the scope where it stands. */
void scopes_bind(Syntax *syntax, TSNode name, Binding binding);
/* Adds to what a variable holds, in the scope that has it. With `only_outside`, nothing is done if
 * that is the scope where the name stands. */
void scopes_extend(Syntax *syntax, TSNode name, Binding binding, bool only_outside);

Bindings scopes_lookup(const Syntax *syntax, TSNode name);
/* For a name that has no node, as in Rust's `format!("{name}")`. */
Bindings scopes_lookup_at(const Syntax *syntax, const char *text, uint32_t byte);

/* In all of the file, `name` stands for `imported`. */
void scopes_import(Syntax *syntax, const char *name, const char *imported);
void scopes_import_all(Syntax *syntax, const char *module);
