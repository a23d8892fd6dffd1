/* Joins the findings of runs that may have seen the same problems. */
#pragma once

#include "gate/core/finding.h"

/* Moves those of `more` that no earlier call has put into the set `seen`. Nested projects overlap.
 */
void findings_move_unseen(FindingList *findings, FindingList *more, GTree *seen);

/* For a change that edits its linter's settings: a finding that holds under only one version of
 * them goes to a person. The first lowers those that the base's settings lack. The second moves
 * over those that only the base's have, and counts them. */
void findings_lower_unconfirmed(FindingList *findings, const FindingList *under_base_settings);
size_t findings_move_hidden(FindingList *findings, FindingList *under_base_settings);
