/* The members of request objects, lists and dictionaries, each with a taint of its own. */
#pragma once

#include "checks/risky/flow/taint.h"

/* A member as the code asks for it. */
typedef struct {
    const char *name; /* NULL if only a run can tell; it lives as long as the arena */
    int position;
    Blob spelling; /* the whole expression, for a message */
    unsigned line;
} Key;

const Taint *taint_member(Arena *arena, const Taint *whole, const Key *key);
/* Only what was stored under this very name or position. */
const Field *taint_field(const Taint *whole, const char *name, int position);
const Taint *taint_with_member(Arena *arena, const Taint *whole, const char *name, int position,
                               const Taint *member);

/* The values for a format, from a position on, as one text. Only the first can start a URL. */
const Taint *taint_of_values(Arena *arena, const Taint *values, int first);

/* The same object each time that the same member is asked for. */
Origin *origin_member(Arena *arena, Origin *whole, const Key *key);

/* Whether a list of words between spaces has this one. */
bool words_contain(const char *words, const char *word);
