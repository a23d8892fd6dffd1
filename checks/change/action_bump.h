/* The findings for a workflow that names other versions of its actions. */
#pragma once

#include "checks/change/ci/workflow_diff.h"
#include "gate/core/finding.h"

/* A tag gives `change/action-version`. A commit id gives `change/checks-config`, with the action,
 * the tag that is claimed for it (or NULL) and the commit in `package`. */
Finding *action_bump_report(const ActionBump *bump, const char *path, FindingList *findings);

/* These two parse nothing, so the parent may call them. */

/* Whether the finding is one for a commit id that the forge has yet to confirm. */
bool action_bump_is_claim(const Finding *finding);
/* Makes it `change/action-version`: the forge says that the commit is the action's `tag`. The
 * policy has to judge it afterwards. */
void action_bump_confirm(Finding *finding, const char *tag);
