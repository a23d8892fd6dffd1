/* Tells the edits to a workflow of GitHub, Gitea, Forgejo or Travis that cannot weaken a check
 * from the rest. What is not known to be harmless is not. */
#pragma once

#include "gate/base/text.h"

#define TRAVIS_FILE ".travis.yml"

/* A `uses` that keeps its action and names another version of it. */
typedef struct {
    char *action;  /* "owner/repo" */
    char *version; /* the tag; for a commit, the one that a comment beside it claims, or NULL */
    char *commit;  /* NULL if a tag is named */
    unsigned line;
} ActionBump;

typedef struct {
    bool can_weaken;
    const char *harmless; /* what else the edit does, as "tests more versions"; or NULL */
    unsigned line;        /* of the edit that can weaken, else of the harmless one; may be 0 */
    GPtrArray *bumps;     /* ActionBump */
} WorkflowDiff;

WorkflowDiff *workflow_diff(const Blob *before, const Blob *after);
void workflow_diff_free(WorkflowDiff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WorkflowDiff, workflow_diff_free)
