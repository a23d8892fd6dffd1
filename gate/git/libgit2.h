/* For the files of this layer that talk to libgit2 itself. */
#pragma once

#include <git2.h>

#include "gate/git/view.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_odb, git_odb_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_repository_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_revwalk, git_revwalk_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)

/* Starts libgit2 once, without loading certificates. */
void libgit2_start(void);
/* Loads the trusted certificates. Call it before talking to an HTTPS remote. */
bool libgit2_load_certificates(GError **error);

/* True if `result` is not negative; else sets `error` to the message and libgit2's own. */
bool libgit2_check(int result, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Opens the view at `directory`, and returns libgit2's result. */
int libgit2_open_view(git_repository **repository, const char *directory);

git_oid oid_of(const ObjectId *id);
ObjectId object_id_of(const git_oid *oid);

git_repository *view_repository(View *view);
/* The lines of its `shallow` file, or NULL. The caller frees them. */
GStrv view_shallow_commits(const View *view);
git_commit *view_lookup_commit(View *view, const ObjectId *commit, GError **error);
/* The tree of a commit, or that tree itself. */
git_tree *view_lookup_tree(View *view, const ObjectId *id, GError **error);
