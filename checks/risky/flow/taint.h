/* What is known of a value: where its parts come from, and what they could still do. A Taint never
 * changes, and NULL is a harmless value. Each operation takes a bounded number of steps. */
#pragma once

#include "checks/risky/flow/table.h"

/* Owns all that is made here. */
typedef struct {
    GPtrArray *blocks;
    GPtrArray *maps;
    GStringChunk *texts;
    size_t size;
} Arena;
Arena *arena_new(void);
void arena_free(Arena *arena);
void *arena_copy(Arena *arena, const void *block, size_t size);
#define ARENA_NEW(arena, Type, ...) ((Type *)arena_copy(arena, &(Type){__VA_ARGS__}, sizeof(Type)))
/* Takes the text, which may be NULL. */
const char *arena_take(Arena *arena, char *text);

typedef struct Summary Summary;
typedef enum { FROM_REQUEST, FROM_BUILT_SQL, FROM_PARAMETER } OriginKind;

/* Where a value comes from. All that derive from it share it, so that a check of one covers all. */
typedef struct Origin Origin;
struct Origin {
    OriginKind kind;
    const char *label; /* as the code spells it */
    const char *key;   /* its name in `whole`, or a parameter's name */
    Origin *whole;     /* what it is a member of */
    unsigned depth;
    Summary *function; /* of a parameter, with its position */
    int position;
    Dangers checked;
    GTree *members;
};

/* The lines that a value has passed, the latest first. */
typedef struct Way Way;
struct Way {
    unsigned line, length;
    const Way *earlier;
};
const Way *way_add(Arena *arena, const Way *way, unsigned line);
const Way *way_append(Arena *arena, const Way *way, const Way *rest);

typedef struct {
    Origin *origin;
    const Way *way;
    Dangers dangers;
    bool is_changed; /* its members are no longer those of the origin */
} Strand;

/* The strand's dangers that no check has covered so far. */
Dangers strand_dangers(const Strand *strand);

/* How far a text has come as the start of a URL. */
typedef enum { LEAD_FIXED, LEAD_HOST, LEAD_ROOT, LEAD_EMPTY } Lead;

enum { STRAND_LIMIT = 4, NO_POSITION = -1 };

typedef struct Field Field;
typedef struct Taint Taint;
struct Taint {
    const Part *parts; /* of a request object, whose members are those of `object` */
    Origin *object;
    const Field *fields; /* what was stored in it, the latest first */
    Lead lead;
    bool is_structure, has_markup;
    bool takes_no_text; /* a format such as "%d" */
    unsigned count;
    Strand strands[STRAND_LIMIT];
};

/* With neither a key nor a position, it may be any member. */
struct Field {
    const char *key;
    int position;
    const Taint *taint;
    const Taint *all; /* the strands of this field and the earlier ones */
    const Field *earlier;
};

extern const Taint taint_empty_text;

const Taint *taint_new(Arena *arena, const Taint *taint);
const Taint *taint_of_origin(Arena *arena, Origin *origin, const Part *holds, unsigned line);
const Taint *taint_of_text(Arena *arena, const Blob *text);

/* One value or the other. */
const Taint *taint_join(Arena *arena, const Taint *one, const Taint *other);
/* One text after the other. */
const Taint *taint_concatenate(Arena *arena, const Taint *left, const Taint *right);
/* Its strands and those of all its fields, as one value. */
const Taint *taint_flatten(Arena *arena, const Taint *taint);
/* What a function makes of it: a text that keeps only these dangers. */
const Taint *taint_derive(Arena *arena, const Taint *taint, Dangers kept);
/* What a decoder makes of it: a document whose members are told apart. */
const Taint *taint_decode(Arena *arena, const Taint *taint);
/* The same value, after it has passed a line. */
const Taint *taint_pass(Arena *arena, const Taint *taint, unsigned line);
/* Notes that the code has tested it, so that its origins lose these dangers from here on. */
void taint_check(Arena *arena, const Taint *taint, Dangers dangers);
