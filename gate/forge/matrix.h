/* The jobs of a matrix, as their statuses tell of them. Each posts its own, and then the worst. */
#pragma once

#include "gate/forge/forge.h"
#include "gate/forge/status_tag.h"
#include "gate/render/markdown_variants.h"

typedef struct {
    VariantResult result; /* first, so that a list of these is also one of results */
    CommitState state;
    StatusTag tag;
} Variant;

/* A GPtrArray that owns its variants, the one that posted last first. */
typedef GPtrArray VariantList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VariantList, g_ptr_array_unref)

/* All of it is borrowed. */
typedef struct {
    Forge *forge;
    const char *status_name; /* of the whole */
    unsigned count;
    const CommitStatus *own; /* this job's status, which it has posted, and its tag */
    const StatusTag *tag;
    bool only_this_run; /* a pass from another run of the workflow may no longer hold */
} Matrix;

/* Sets the tag's `matrix`. Verdicts against another target, or of another size, make up another. */
void matrix_identify(StatusTag *tag, const char *status_name, unsigned count, const char *target);

/* The `count` that a tag was made with, or 0. */
unsigned matrix_find_count(const StatusTag *tag, const char *status_name, const char *target);

VariantList *matrix_read(const Matrix *matrix, GError **error);

bool matrix_is_complete(const Matrix *matrix, const VariantList *variants);
CommitState matrix_worst_state(const VariantList *variants);
