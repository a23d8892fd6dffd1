#pragma once

#include "gate/git/view.h"

enum { TREE_DEPTH_LIMIT = 256, TREE_FILE_LIMIT = 2000000 };

/* Every file of a commit, as TreeFile, sorted by path. The caller frees the array. */
GPtrArray *tree_list(View *view, const ObjectId *commit, GError **error);
/* The files directly in one folder ("." is the top); none if it is absent. */
GPtrArray *tree_list_folder(View *view, const ObjectId *commit, const char *folder, GError **error);
/* True also if that cannot be read. */
bool tree_has_folder(View *view, const ObjectId *commit, const char *folder);

/* The file at `path`, which the caller frees; GATE_ERROR_NOT_FOUND if there is none. */
TreeFile *tree_find(View *view, const ObjectId *commit, const char *path, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TreeFile, tree_file_free)

/* The files that differ, as ChangedFile sorted by path, without renames. `before` may be none.
 * Equal folders are not entered, so the time follows the change and not the repository. */
GPtrArray *tree_diff(View *view, const ObjectId *before, const ObjectId *after, GError **error);

/* Joins deleted and added files of such a list into renames. */
void tree_find_renames(View *view, GPtrArray *files);
