#pragma once

#include "gate/core/finding.h"

/* One decision, about this very head commit, by a person whom the forge layer found entitled. */
typedef struct {
    char *by;
    char *at; /* ISO 8601 */
    char *reason;
    /* An override lifts this one finding, even a block. NULL for a plain approval. */
    char *fingerprint;
    /* A plain approval accepts, of the findings that need review, those with these fingerprints. */
    GTree *accepts;
} Approval;

/* A GPtrArray that owns its approvals. */
typedef GPtrArray ApprovalList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ApprovalList, g_ptr_array_unref)
ApprovalList *approval_list_new(void);
/* Returns it, borrowed. A plain one accepts nothing yet. */
Approval *approval_add(ApprovalList *list, const char *by, const char *at, const char *fingerprint,
                       const char *reason);

/* Undoes what earlier approvals lifted, then turns into notes the findings that these lift. */
void approvals_apply(const ApprovalList *approvals, FindingList *findings);

/* What a finding does if no approval lifts it. */
Action finding_own_action(const Finding *finding);
/* Whether it is one that a plain approval can accept, and whether the list has any such. */
bool finding_needs_review(const Finding *finding);
bool finding_list_needs_review(const FindingList *findings);

/* The strongest action among the findings. */
Verdict verdict_of(const FindingList *findings);
