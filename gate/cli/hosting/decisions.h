/* What people have decided about the head, and which findings they had been shown. */
#pragma once

#include "gate/cli/hosting/state.h"

bool hosting_has_pull(const Hosting *hosting);
/* The overrides that may come to count, so that an overridden finding stops no stage. */
const ApprovalList *hosting_early_approvals(Hosting *hosting, const Policy *policy);

/* What the forge has now of the pull request's reviews and comments, and of the last comment's
 * state for the report or, for NULL, for the run. Whatever cannot be read stays NULL. */
void hosting_read_decisions(Hosting *hosting, const Report *report);
void hosting_forget_decisions(Hosting *hosting);

/* Lifts what the approvals may, and concludes the report again. It reads them, unless that has been
 * done. */
void hosting_apply_approvals(Hosting *hosting, const Policy *policy, Report *report);
