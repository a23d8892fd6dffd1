#pragma once

#include "gate/git/view.h"

/* Whether the view has every file of the base, of the head and of each commit between them. A
 * partial clone may not. This lists a whole tree, which is still far less than a fetch. */
bool view_has_all_files(View *view, const Change *change);
