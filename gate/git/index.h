/* The user's index, which is read and never written. */
#pragma once

#include "gate/git/view.h"

struct git_index;

/* In whatever form Git keeps it: split, sparse or without a checksum. GATE_ERROR_NOT_FOUND if there
 * is none. The caller frees it. */
struct git_index *index_load(const View *view, GError **error);

/* The ids of the files' contents, one on each line. The caller frees it. */
char *index_list_blobs(const View *view, GError **error);

/* Copies the index, under this name, and the shared parts of a split one, with their times. */
bool index_copy(const View *view, const char *git_directory, const char *name, GError **error);
