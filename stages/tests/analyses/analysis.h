/* One question about a suite. A new one is a file here and a row in analysis.c. */
#pragma once

#include "stages/tests/run/execute.h"

/* Any function may be NULL. */
typedef struct {
    bool in_focused_stage; /* as well as in the broad one */
    /* Queues a scenario that is to run beside the head's, and returns its run or NULL. */
    const TestRun *(*queue)(Suite *suite);
    /* Adds findings about `suite->head`. `own` is what `queue` gave; it may run more scenarios. */
    bool (*judge)(Suite *suite, const TestRun *own, GError **error);
    /* Once all have judged, or one has failed. */
    void (*release)(Suite *suite);
    /* After the last stage, with every Suite. */
    void (*conclude)(const GPtrArray *suites, StageResult *result);

    /* For `gate merge`: joins what it put in a suite's `details` in two shards, and once all are
     * joined, corrects the report. It adds to `added` what the policy has yet to judge. */
    void (*merge_details)(json_t *whole, const json_t *part);
    void (*merge_findings)(Report *whole, bool has_all_shards, FindingList *added);
} Analysis;

/* In the order in which they judge. Ends with NULL. */
extern const Analysis *const analyses[];

#define FOR_EACH_ANALYSIS(analysis) FOR_EACH_ROW(Analysis, analysis, analyses)

/* Runs these tests on the head, and has the analyses of the suite's stage judge them. */
bool analyses_run(Suite *suite, Selection *selection, GError **error);

/* Whether doubts are settled in this stage. Part of a suite may fail without the rest, so they
 * are left to the whole, unless that would only run into the same limit. */
static inline bool analyses_are_final(const Suite *suite)
{
    return is_last_test_stage(suite->run, suite->stage) || test_run_limit(suite->head) != NULL;
}
