/* The `.git` that a command sees: the commit, its index and the tags, with no remote, hook or
 * setting of the user's. */
#pragma once

#include "gate/git/checkout.h"

/* Only times and sizes can be told to the index beforehand. */
#define CLEAN_REPOSITORY_CONFIG                                                                    \
    "[core]\nrepositoryformatversion = 0\ncheckStat = minimal\ntrustctime = false\n"               \
    "[gc]\nauto = 0\n[diff]\nignoreSubmodules = all\n"

bool clean_repository_write(View *view, const Checkout *checkout, GError **error);

/* The folders that hold the view's objects, its own first. The caller frees the array. */
GPtrArray *clean_repository_object_folders(const View *view);
