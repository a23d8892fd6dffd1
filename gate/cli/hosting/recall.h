/* What a status says so that a later run can reuse its verdict; see hosting_recall. */
#pragma once

#include "gate/cli/hosting/state.h"

/* A digest of all that a verdict depends on and that can change without a push. The caller frees
 * it. */
char *recall_identify(const Hosting *hosting, const Policy *policy, const Report *report);

/* For a reused report: links the comment to the run that made it, which has the logs. */
void recall_link_evidence(Hosting *hosting, const Report *report);

/* For a stored report that only restates a pass: takes its reason from that pass's status, which
 * must still be the last. */
bool recall_confirm_pass(Hosting *hosting, Report *report, GError **error);
