/* The steps of one attempt. Private to this folder. */
#pragma once

#include "stages/repair/repair.h"

/* Judges `head` against the original's base, with its policy and options. */
RepairCandidate *candidate_judge(const Run *original, const ObjectId *head, bool tests_only,
                                 GError **error);

/* Whether an edit of the code could lift the finding. */
bool finding_is_fixable(const Finding *finding);
/* Whether it asks for a test. That is work for the assistant even where it holds nothing. */
bool finding_is_test_gap(const Finding *finding);
bool rule_is_test_gap(const char *rule);
/* A generated input shows it. Only a new crash is work by itself: any other difference may be just
 * what the change is for. */
bool finding_is_difference(const Finding *finding);
bool finding_is_crash_to_fix(const Finding *finding);
size_t candidate_count(const RepairCandidate *candidate, bool (*counts)(const Finding *finding));

typedef struct {
    const RepairCandidate *before, *after;
    bool edits_tests, edits_source;
} Attempt;

/* Runs the candidate's pipeline and fills in its `shortcuts`. */
bool shortcuts_collect(RepairCandidate *candidate, GError **error);
/* A shortcut that the attempt brought, or NULL. */
const Finding *shortcuts_find_new(const RepairCandidate *first, const Attempt *attempt);

/* What the assistant reads on standard input. `refusal` is why its last attempt was thrown away. */
char *feedback_write(const RepairCandidate *current, const RepairPlan *plan, const char *refusal);

typedef struct {
    ObjectId commit;    /* `current`'s head with the assistant's edits */
    char *failure;      /* how the assistant failed, or NULL; there is no commit then */
    bool could_not_run; /* the failure is not the assistant's, and would come again */
    Blob *log;
} Proposal;

void proposal_clear(Proposal *proposal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Proposal, proposal_clear)

bool assistant_propose(const RepairCandidate *current, const RepairPlan *plan, const char *feedback,
                       guint64 timeout_ms, Proposal *proposal, GError **error);

/* Each leaves `refusal` NULL if the edits may count as a repair, and otherwise says why not. The
 * first needs only the commit, so that no time is spent judging what is out of bounds. */
bool validate_bounds(const RepairCandidate *first, const RepairPlan *plan, const ObjectId *commit,
                     char **refusal, GError **error);
bool validate_no_evasion(const RepairCandidate *first, const Attempt *attempt, char **refusal,
                         GError **error);

/* One of the broad stage's counts, such as "tests" or "skipped". */
static inline json_int_t count_in_suites(const Report *report, const char *what)
{
    const StageResult *broad = report_stage(report, STAGE_BROAD);
    return broad != NULL ? json_get_int(broad->details, what) : 0;
}

/* Why the attempt is no step forward, or NULL. The caller frees it. */
char *progress_find_problem(const Attempt *attempt);
