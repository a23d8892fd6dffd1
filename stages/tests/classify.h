/* Whose failure is it? The test is run again, and on the base. */
#pragma once

#include "stages/tests/scenario.h"

typedef enum { BLAME_UNKNOWN, BLAME_CHANGE, BLAME_CHANCE, BLAME_BASE } Blame;

typedef struct {
    const TestCase *test;
    Blame blame;
    unsigned runs, failures; /* on the tree where it failed */
    bool passes_alone;       /* and so is judged by runs of the whole selection */
    const Trial *base;       /* the run on the base that decided */
    const TestCase *on_base; /* what that says of it; NULL if it is new */
    char *doubt;             /* for BLAME_UNKNOWN: why, as a sentence */
    const char *remedy;      /* and what to do */
} Inquest;

typedef enum {
    BLAME_QUICKLY,    /* only what the change surely caused, or chance; the rest stays unknown */
    BLAME_THOROUGHLY, /* with as much of the base as it takes */
} BlameDepth;

/* An Inquest for each TestCase of `failed`, which are `trial`'s. The caller frees the array. */
GPtrArray *blame_failures(const Trial *trial, const GPtrArray *failed, BlameDepth depth,
                          GError **error);
