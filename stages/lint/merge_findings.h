/* Joins the findings of runs that may have seen the same faults. */
#pragma once

#include "gate/core/finding.h"

/* Moves those of `more` that no earlier call has put into the set `seen`. Nested projects overlap.
 */
void adopt_unseen(FindingList *findings, FindingList *more, GTree *seen);

/* For a change that edits its linter's settings: a finding that holds under only one version of
 * them goes to a person. The first lowers those that the base's settings lack. The second moves
 * over those that only the base's have, and counts them. */
void doubt_unconfirmed(FindingList *findings, const FindingList *under_base_settings);
size_t adopt_hidden(FindingList *findings, FindingList *under_base_settings);
