/* Finds the parts of the user's repository by their files alone. libgit2 refuses to open many
 * clones that CI makes, and opening one would read its configuration. */
#pragma once

#include "gate/base/error.h"

typedef struct {
    char *checkout; /* NULL for a bare repository */
    char *own;      /* the folder with HEAD and the index */
    char *common;   /* the folder with objects and refs; `own` unless it is a linked worktree */
    char *index;
} SourceRepository;

bool source_find(SourceRepository *source, const char *path, GError **error);
void source_clear(SourceRepository *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceRepository, source_clear)

/* Copies HEAD, the refs and the list of shallow commits into the repository at `directory`. */
bool source_copy_refs(const SourceRepository *source, const char *directory, GError **error);
