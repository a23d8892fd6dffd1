/* Reports the edits to a workflow that need no review as a whole. */
#pragma once

#include "checks/change/edit.h"

/* If the file is a workflow or an action and its edit cannot weaken a check, adds what there is to
 * say and gives true. Otherwise `line` is near the edit that can, or 0. */
bool workflow_edit_is_harmless(const Edit *edit, FindingList *findings, unsigned *line);
