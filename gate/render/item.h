/* What the comment, the terminal and annotations say of a group of findings. The texts are plain,
 * as in wording.h, and the caller frees them. */
#pragma once

#include "gate/core/finding_group.h"

/* "9 tests pass on `main` and fail here" */
char *item_title(const FindingGroup *group);
/* NULL if there is none. */
char *item_remedy(const FindingGroup *group);
/* How to apply the evidence's patch, or NULL if that fixes none of them. */
char *item_patch_advice(const FindingGroup *group);
/* "Run it" or "Run one", for the first member's `reproduce`; NULL if that is not shown. Not to be
 * freed. */
const char *item_run_label(const FindingGroup *group);

/* Whether the members' errors were all raised at the first one's `cause`, and that is worth saying.
 */
bool item_has_origin(const FindingGroup *group);
/* The words before that place: "all in `total` at". */
char *item_origin(const FindingGroup *group);

enum { ITEM_PLACES = 3 };
typedef struct {
    const Finding *at[ITEM_PLACES + 1]; /* the first members with different places, then NULL */
    size_t more;
} ItemPlaces;
/* None for several members with one origin, which says more. */
ItemPlaces item_places(const FindingGroup *group);

/* What tells the members apart, besides their places. */
typedef enum { MEMBERS_ALIKE, MEMBERS_BY_TEST, MEMBERS_BY_MESSAGE } MemberNames;
MemberNames item_member_names(const FindingGroup *group);

/* The one line of an excerpt that says most, or NULL. */
char *item_gist(const Finding *finding);
/* How one of several tests fails, in one line, or NULL. */
char *item_member_error(const FindingGroup *group, const Finding *member);
/* Whether they are tests, and the item's excerpt is not that of them all. */
bool item_errors_differ(const FindingGroup *group);
