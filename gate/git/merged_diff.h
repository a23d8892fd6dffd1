#pragma once

#include "gate/git/view.h"

/* What merging would change: the ChangedFile from the base to `tested`, with renames. These differ
 * from the change's own files once the base has moved on. The caller unrefs the array. */
GPtrArray *merged_diff_files(View *view, const Change *change, const ObjectId *tested,
                             GError **error);
