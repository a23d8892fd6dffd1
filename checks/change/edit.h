/* One changed file with its two versions. */
#pragma once

#include "checks/check.h"
#include "gate/git/hunks.h"

#define EDIT_SIZE_LIMIT (64 * MIB)

typedef struct {
    const ChangedFile *file;
    Blob *before, *after; /* empty where the file is absent */
    Hunks *hunks;         /* NULL if the new version is not text */
} Edit;

Edit *edit_load(View *view, const ChangedFile *file, GError **error);
void edit_free(Edit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edit, edit_free)

/* Whether the file keeps its path. */
bool edit_is_in_place(const ChangedFile *file);
/* "is added", "is deleted", "is renamed from `x`" or "is edited". The caller frees it. */
char *edit_describe(const ChangedFile *file);

/* Places a finding at the first edit that reaches `line` or comes after it, with that as excerpt.
 */
void edit_show(const Edit *edit, unsigned line, Finding *finding);
