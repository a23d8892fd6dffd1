/* Which of the things that people did on a pull request count as a decision about its head. */
#pragma once

#include "gate/forge/forge.h"
#include "gate/forge/shown.h"

/* From the policy at the base. */
typedef struct {
    Strings owners; /* empty for anyone who can write */
    bool self;
    bool lasts; /* a decision may outlast a push */
} Approvers;

typedef struct {
    Forge *forge;
    const Pull *pull;
    Approvers approvers;
    const ReviewList *reviews;
    const CommentList *comments; /* or NULL */
    Authors *authors;            /* those that are known already; the forge's are added */
    bool has_authors;
    bool is_queued; /* the findings are of the merge queue's commit, and not of the head */

    /* Without a record, only overrides count. Without findings, that is all that may come to. */
    const Shown *shown;
    const FindingList *findings;

    GTree *by_fingerprint, *overridden; /* for approvals_collect itself */

    /* The results. */
    ApprovalList *approvals; /* the decisions that stand for `pull->head` */
    GPtrArray *remarks;      /* a sentence for each one that does not count, with the reason */
} ApprovalSearch;

/* Notes in the record those that are new to it. `since` is when its last round
 * began, by the forge's clock; or 0. */
void approvals_note(const ApprovalSearch *search, Shown **shown, gint64 since);

bool approvals_collect(ApprovalSearch *search, GError **error);

/* Asks the forge for the authors, once. */
bool approvals_find_authors(ApprovalSearch *search, GError **error);
/* Adds a remark, unless it has been made. */
void approvals_remark(ApprovalSearch *search, const char *format, ...) G_GNUC_PRINTF(2, 3);
