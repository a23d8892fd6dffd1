/* The part of the comment that says who can decide, how, and why a decision did not count. */
#pragma once

#include "gate/core/finding_group.h"
#include "gate/core/report.h"

/* It ends the override line as the comment shows it, and is no reason. */
#define REASON_TO_REPLACE "<reason>"

/* What the forge and the policy allow. It owns its lists. */
typedef struct {
    bool only_owners;
    GStrv approvers; /* those of the owners who are not authors */
    bool self;       /* an author with admin rights can decide in a comment */
    bool overrides_in_comments;
    GStrv remarks;   /* why a decision did not count */
    GStrv requested; /* the owners who were asked for the review */
} DecisionHelp;

void decision_help_free(DecisionHelp *help);

/* Appends nothing unless the change is held. `help` is NULL away from a forge. The override lines
 * take about `room` bytes at most. */
void markdown_append_decision(GString *out, const Report *report, const FindingGroups *groups,
                              const DecisionHelp *help, size_t room);
