/* A changed file on its way to being fixed. Edits are spliced in; nothing here reads the code. */
#pragma once

#include "stages/engine/run.h"

typedef struct {
    TreeFile tested; /* as the linters first saw it */
    GString *text;
    GTree *pending; /* the edits of this round */
    bool dropped;   /* it stays out of the patch */
} FixedFile;

/* NULL unless `path` is a regular file of the change, and small enough. */
FixedFile *fixed_file_open(const Run *run, const ObjectId *tested, const char *path);
void fixed_file_free(FixedFile *file);

/* Takes all of a fix's `edits` (see check_lint_compare), or none if one is malformed or conflicts
 * with another that was taken. */
bool fixed_file_take(FixedFile *file, const json_t *edits);
/* Makes the edits that were taken. False if there were none. */
bool fixed_file_apply(FixedFile *file);

/* What `git apply` takes to fix the head's version. NULL if the fixes conflict with that version or
 * leave it as it is, or the file holds a secret. The caller frees it. */
GString *fixed_file_patch(const FixedFile *file, const Run *run);
