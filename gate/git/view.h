/* A private bare repository that borrows the user's objects. All work happens here, by commit id,
 * so the user's repository is never written to and its configuration is never read. */
#pragma once

#include "gate/base/blob.h"
#include "gate/base/error.h"
#include "gate/core/change.h"

typedef struct View View;

/* A view, in the scratch folder, of the repository that holds `path`, with a copy of its refs. */
View *view_create(const char *path, GError **error);
/* A view with nothing in it yet, to fetch into. */
View *view_create_empty(GError **error);
/* Opens the view at `directory` again: in a worker, or for another thread to read from. */
View *view_open(const char *directory, GError **error);
/* Makes the view see what was changed behind libgit2's back, such as its `shallow` file. */
bool view_reload(View *view, GError **error);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

const char *view_directory(const View *view);
/* The user's working tree, and the folder with its objects and config. NULL if there is none. */
const char *view_checkout(const View *view);
const char *view_source_git_directory(const View *view);
/* The user's index file, or NULL. */
const char *view_source_index(const View *view);

/* The commit that `revision` names; GATE_ERROR_NOT_FOUND if there is none, and
 * GATE_ERROR_INPUT if it could be either of two. */
bool view_resolve(View *view, const char *revision, ObjectId *commit, GError **error);
/* The branch that HEAD is on, or NULL. The caller frees it. */
char *view_current_branch(View *view);
/* The revision of the default branch, such as "origin/main", or NULL. The caller frees it. */
char *view_default_branch(View *view);

/* A file's content. GATE_ERROR_LIMIT, before anything is loaded, if it is over `limit` bytes. An
 * absent file or a submodule gives an empty blob. */
Blob *view_load(View *view, const TreeFile *file, size_t limit, GError **error);
bool view_size(View *view, const TreeFile *file, size_t *size, GError **error);
/* The regular file at `path` in `commit`; GATE_ERROR_NOT_FOUND if there is none. */
Blob *view_read(View *view, const ObjectId *commit, const char *path, size_t limit, GError **error);
/* Whether a file with this content is stored, in any commit. Sets `id` either way. */
bool view_has_content(View *view, const Blob *content, ObjectId *id);
/* Puts a file's content into the view, for commit_with_files to use. */
bool view_store(View *view, const Blob *content, ObjectId *id, GError **error);
