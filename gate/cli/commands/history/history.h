/* The parts of `gate replay-history`. */
#pragma once

#include "gate/cli/options.h"
#include "gate/core/object_id.h"
#include "gate/policy/policy.h"

/* What one policy says of one change. */
typedef struct {
    char *problem; /* why there is no verdict, or NULL */
    Verdict verdict;
    GTree *rules;     /* each rule that holds it, to its worst Action */
    json_t *findings; /* the first of those that hold it */
    size_t finding_count;
} Judgement;

/* A commit of the first-parent line, as the change from its first parent. */
typedef struct {
    const char *repo;   /* as `gate run` takes it */
    const char *policy; /* for --compare: a file with the policy at the tip of its branch */
    ObjectId commit, parent;
    char *subject;
    bool done;
    Judgement draft, current;
} PastChange;

typedef struct {
    Options options;
    char *branch;
    int count, jobs;
    gboolean compare, assume_tags;

    Policy *draft;       /* --policy, or the defaults */
    char *draft_copy;    /* NULL without --policy */
    GPtrArray *changes;  /* PastChange, the newest first */
    GPtrArray *remarks;  /* sentences on where a history ended */
    GStringChunk *paths; /* what the changes borrow */
} History;

/* Adds the last changes of a repository. */
bool history_add_changes(History *history, const char *repo, GError **error);
void past_change_free(PastChange *change);
/* Keeps a policy as it is now, for a run that may take hours. The caller frees the path. */
char *history_copy_policy(const Policy *policy, GError **error);

/* Judges the changes, with progress on standard error, until all are done or a signal comes. */
void history_judge(History *history);

/* The changes that were judged and their totals, as --format json prints them. */
json_t *history_tally(const History *history);
/* The same for a terminal. The caller frees it. */
char *history_describe(const json_t *tally);

#define NO_VERDICT_NAME "none"
#define HISTORY_VERDICTS STRINGS("pass", "review", "block", NO_VERDICT_NAME)

static inline const char *judgement_name(const Judgement *judgement)
{
    return judgement->problem != NULL ? NO_VERDICT_NAME : verdict_names[judgement->verdict];
}
