/* The statuses that a run posts, and the comment that goes with them. */
#pragma once

#include "gate/cli/hosting/state.h"
#include "gate/forge/matrix.h"

typedef struct {
    char *whole;       /* `gate`, or for anything less than a whole pull request a name below it */
    char *variant;     /* below that, for a job of a matrix; otherwise NULL */
    char *own;         /* one of those, or below it for a shard */
    unsigned variants; /* how many the whole waits for; 0 if this run does not speak for it */
} StatusNames;

/* Without a report, from the options. */
StatusNames status_names_of(const Hosting *hosting, const Report *report);
void status_names_clear(StatusNames *names);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StatusNames, status_names_clear)

/* The commit that gets them. */
const ObjectId *hosting_status_commit(const Hosting *hosting);

/* Whether it makes no difference who posted a status: the job can post none, and what it stores is
 * taken as hostile. */
bool hosting_runs_for_a_fork(const Hosting *hosting);

/* Whether the pull request's comment shows the report, or for NULL the run. */
bool hosting_has_comment(const Hosting *hosting, const Report *report);

/* What a run has to say: its verdict, that it has none, or that one is on its way. */
typedef struct {
    const Report *report; /* or NULL */
    CommitState state;
    const char *description;
} Notice;

/* Posts the statuses and then the comment. `posted` tells whether the former are there. */
bool hosting_post(Hosting *hosting, const Notice *notice, bool *posted, GError **error);

/* Under --post, says that a verdict is on its way, or that there is none. */
bool hosting_post_without_verdict(Hosting *hosting, CommitState state, const char *description,
                                  GError **error);
