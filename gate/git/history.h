#pragma once

#include "gate/git/view.h"

/* The change from the merge base of `base` and `head` to `head`; several merge bases are joined
 * in a commit of the view. GATE_ERROR_NOT_FOUND if they have none, or ones that conflict, or a
 * commit of the change or a parent of one is missing, as in a shallow clone. */
Change *history_load_change(View *view, const ObjectId *base, const ObjectId *head, GError **error);

/* One whole commit: `kind` is CHANGE_SNAPSHOT or CHANGE_HISTORY. */
Change *history_load_snapshot(View *view, const ObjectId *head, ChangeKind kind, GError **error);
