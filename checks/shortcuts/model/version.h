/* One side of a changed file: its lines, and what the functions that the change touches do. */
#pragma once

#include "checks/syntax/outline.h"
#include "gate/git/hunks.h"

typedef enum {
    BODY_UNREAD, /* the change does not touch it, or it is only declared */
    BODY_WORKS,
    BODY_EMPTY, /* or it only logs */
    BODY_CONSTANT,
    BODY_ECHO, /* it returns its parameters, or a record of them */
    BODY_UNIMPLEMENTED,
} BodyKind;

typedef struct {
    char *key;        /* the same on both sides: "Store.refund", `get("/orders")` */
    const Item *item; /* NULL for a route's handler, and for the code outside any function */
    unsigned line, first_line, last_line;
    bool is_read; /* else all that follows is empty */

    BodyKind body;
    char *result;             /* the code of what a body that does not work returns or throws */
    bool has_working_sibling; /* in its class, apart from constructors */
    bool logs;
    bool uses_input;    /* its body names a parameter */
    GString *remarks;   /* its comments and documentation, and what a hollow body logs */
    unsigned admission; /* a changed line on which it admits to being unfinished, or 0 */

    GPtrArray *conditions; /* Condition */
    GPtrArray *answers;    /* Answer */
} Function;

typedef struct {
    const Language *language;
    Blob *text;
    GArray *lines;   /* Line */
    GArray *changed; /* unsigned, for each line from 0: how many up to it are added or removed */
    GArray *touched; /* the same, with the lines around a gap */
    /* These are NULL until `version_read`. */
    Outline *outline;
    GPtrArray *functions; /* Function; the first is the code outside the others */
    GTree *by_key;        /* a GPtrArray of Function for each key */
} Version;

/* Takes the text. */
void version_open(Version *version, Blob *text, const Hunks *hunks, bool is_base);
/* Parses the text, once, for its outline and its functions. */
bool version_read(Version *version, GError **error);
void version_clear(Version *version);

bool version_changes(const Version *version, unsigned first, unsigned last);
bool version_touches(const Version *version, unsigned first, unsigned last);
/* The lines from `first` to `last`, borrowed. */
Blob version_span(const Version *version, unsigned first, unsigned last);
/* The first few of them without their indentation, each after `prefix`. The caller frees it. */
char *version_quote(const Version *version, unsigned first, unsigned last, const char *prefix);

/* The function of `version` that stands for one of the other side, or NULL. */
const Function *version_find(const Version *version, const Function *other);
/* Without `self`, `_` and the like, and without signs. The caller frees the string map. */
GTree *function_inputs(const Function *function);
const char *function_name(const Function *function);

/* Walks the words of a text: `for (Blob word = {0}; words_next(text, &word);)`. */
bool words_next(const Blob *text, Blob *word);
bool words_have(const Blob *text, const char *word);
