/* What a change takes away from the users of a file. */
#pragma once

#include "checks/change/names/codebase.h"

typedef enum { BREAK_MODULE, BREAK_NAME, BREAK_SIGNATURE } BreakKind;

typedef struct {
    BreakKind kind;
    const Revision *revision;
    const Dialect *dialect;
    char *module; /* the file, or Go's folder, that its users import */
    char *name;   /* as its users spell it: for a constructor, that of the class */
    char *owner;  /* the type of which it is a member, or NULL */
    char *shown;  /* "Store.refund" */
    char *what;   /* "is removed or renamed" */
    unsigned line;
    GPtrArray *before, *after; /* Signature */
    bool is_function, is_constructor;
    bool is_default;   /* its users give it a name of their own */
    bool is_noted;     /* it is worth a note even if nothing uses it */
    bool may_inherit;  /* its class has bases, or can get members elsewhere */
    bool is_forwarded; /* it used something else of its own name */
    /* Found by the search for its users. */
    bool has_namesake;
    const char *use_path;
    unsigned use_line;
} Break;

/* Every Break of the change, file by file. */
GPtrArray *breaks_find(Codebase *codebase);
/* The word that any file has which uses it. The caller frees it. */
char *break_keyword(const Break *broken);
