/* Who may decide. Each function sets `refusal` to the reason why not, or leaves it NULL. */
#pragma once

#include "gate/forge/review/approvals.h"

bool entitlement_check_reviewer(ApprovalSearch *search, const Review *review, const char **refusal,
                                GError **error);
/* For a decision in a comment, under `review.self`. */
bool entitlement_check_commenter(ApprovalSearch *search, const Comment *comment,
                                 const char **refusal, GError **error);

/* `why` stays NULL for someone who is no author. */
bool entitlement_find_authorship(ApprovalSearch *search, const Person *person, const char **why,
                                 GError **error);
