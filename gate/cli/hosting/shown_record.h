/* The record of shown findings, as far as a status vouches for it. */
#pragma once

#include "gate/cli/hosting/state.h"
#include "gate/forge/review/approvals.h"

bool shown_record_is_of_head(const Decisions *decisions);

/* Sets the decisions' `shown` and the search's: with the approvals since, and moved on to the
 * report's head. */
bool shown_record_load(Hosting *hosting, const Report *report, ApprovalSearch *search,
                       GError **error);
