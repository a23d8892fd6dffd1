/* A bounded loop of judging a change and letting a coding assistant fix it. */
#pragma once

#include "stages/engine/run.h"

#define REPAIR_PATCH "repair.patch"

typedef struct {
    Strings command;
    SandboxSettings sandbox; /* the assistant's; its `timeout_ms` bounds one attempt */
    unsigned attempts;
    guint64 time_limit_ms; /* no attempt runs past this, counted from the start */
    Strings paths;         /* globs of what it may edit; NULL for anything */
    guint64 patch_limit;   /* bytes */
} RepairPlan;

/* A commit that was judged. */
typedef struct {
    Change *change;
    Run *run;
    FindingList *shortcuts; /* with those that the policy turns off */
    Policy revealing;       /* borrows from the run's; the stages may still point to it */
} RepairCandidate;

void candidate_free(RepairCandidate *candidate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RepairCandidate, candidate_free)

/* `original` has not been judged yet and lends its view, policy and options. Returns the best
 * commit, which may be the original head. Its report lists the attempts in `repair`, and its
 * attachments hold the assistant's logs and, if there is a repair, REPAIR_PATCH. */
RepairCandidate *repair_run(const Run *original, const RepairPlan *plan, GError **error);
