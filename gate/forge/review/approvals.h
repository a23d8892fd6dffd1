/* Which of the things that people did on a pull request count as a decision about its head. */
#pragma once

#include "gate/forge/forge.h"
#include "gate/forge/shown.h"

/* From the policy at the base. */
typedef struct {
    Strings owners; /* empty for anyone who can write */
    bool self;
} Approvers;

typedef struct {
    Forge *forge;
    const Pull *pull;
    Approvers approvers;
    Authors *authors; /* those that are known already; the forge's are added */

    /* Without a record, only overrides count. The approvals that are new to it are noted there. */
    Shown **shown;
    gint64 shown_since; /* when its last round began, by the forge's clock; or 0 */
    const FindingList *findings;

    /* The results. */
    ApprovalList *approvals; /* the decisions that stand for `pull->head` */
    GPtrArray *remarks;      /* a sentence for each one that does not count, with the reason */
    bool listed;             /* the record has every approval, even if judging them failed */
    bool has_authors;
} ApprovalSearch;

bool approvals_collect(ApprovalSearch *search, GError **error);
