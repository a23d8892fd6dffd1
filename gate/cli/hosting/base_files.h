/* The files at the base: in a view if it has them, else on the forge. */
#pragma once

#include "gate/cli/hosting/state.h"

typedef struct {
    Hosting *hosting;
    View *view; /* or NULL */
    ObjectId commit;
} BaseFiles;

/* `view` may be NULL, or lack the commit. */
BaseFiles base_files_at(Hosting *hosting, View *view, const ObjectId *commit);

/* The first of `paths` that is there; GATE_ERROR_NOT_FOUND if none is. */
Blob *base_files_read(const BaseFiles *base, Strings paths, size_t limit, GError **error);

/* The policy that the options name, else the base's. `is_expected` if the base must have one. */
Policy *base_files_load_policy(const BaseFiles *base, bool is_expected, GError **error);
