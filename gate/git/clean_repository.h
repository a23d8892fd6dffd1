/* The `.git` that a command sees: the commit, its index and the tags, with no remote, hook or
 * setting of the user's. */
#pragma once

#include "gate/git/checkout.h"

bool clean_repository_write(View *view, const Checkout *checkout, GError **error);

/* All of it but the index, in `folder`. `branch` may be NULL; with one, `commit` may be none. */
bool clean_repository_write_refs(View *view, const char *folder, const ObjectId *commit,
                                 const char *branch, GError **error);
