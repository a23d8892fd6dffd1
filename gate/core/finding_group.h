/* One cause, one item. Groups are only for showing: each finding keeps its own fingerprint. */
#pragma once

#include "gate/core/finding.h"

/* Starts the `cause.key` of tests that fail alike, which need not be for one cause. */
#define ALIKE_PREFIX "alike:"

/* Findings of one rule and action that name the same cause, or that name none and read the same
 * but for their places. A package's advisories that hold the change are one group, the worst first.
 */
typedef struct {
    GPtrArray *members; /* Finding, borrowed; never empty */
    size_t count;       /* of the members, and of those that they only count */
    /* Finding, borrowed: what gate's own reading of the code found at the members' lines. */
    GPtrArray *echoes;
} FindingGroup;

/* A GPtrArray that owns its FindingGroup. */
typedef GPtrArray FindingGroups;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FindingGroups, g_ptr_array_unref)

/* Every finding is in one group, as a member or an echo. The groups are in the order of their first
 * members, which for a report is the order in which they are shown: blocks, then reviews, then
 * notes. */
FindingGroups *finding_groups_new(const FindingList *findings);

static inline const Finding *finding_group_first(const FindingGroup *group)
{
    return group->members->pdata[0];
}

/* Whether the evidence shows one cause, and not only that the members are alike. */
bool finding_group_has_one_cause(const FindingGroup *group);
/* Whether all were raised at the first one's `cause.path` and line. */
bool finding_group_has_one_origin(const FindingGroup *group);
/* Whether their excerpts all give the same error. */
bool finding_group_has_one_error(const FindingGroup *group);
/* An excerpt from its error on, without the frames of a stack; all of it if it names no error.
 * `excerpt` may be NULL. The caller frees the result. */
char *finding_excerpt_error(const char *excerpt);

/* For a file that could not be read: the cause is `why`, less the file's own path and figures. */
void finding_set_file_error(Finding *finding, const GError *why, const char *summary);

/* Whether the member at `offset`, such as `remedy`, is the same text in all of them. */
bool finding_group_agrees(const FindingGroup *group, size_t offset);
#define FINDING_GROUP_AGREES(group, member) finding_group_agrees(group, offsetof(Finding, member))
