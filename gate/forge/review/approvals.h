/* Which of the things that people did on a pull request count as a decision about its head. */
#pragma once

#include "gate/core/approval.h"
#include "gate/forge/forge.h"

/* From the policy at the base. */
typedef struct {
    Strings owners; /* empty for anyone who can write */
    bool self;
} Approvers;

/* Appends the decisions that stand for `pull->head`. `remarks` gets a sentence for each one that
 * does not count, with the reason. */
bool approvals_collect(Forge *forge, const Pull *pull, const Approvers *approvers,
                       ApprovalList *approvals, GPtrArray *remarks, GError **error);
