/* Which findings the comment showed when each approval of one head was given. It needs no clock:
 * an approval that the last run did not know was given while that run's findings were shown. */
#pragma once

#include "gate/core/report.h"
#include "gate/forge/status_tag.h"

/* An array of rounds, the oldest first; NULL is one with none. A round has the `findings` and the
 * `gaps` (of `gate/incomplete`) that needed review, a digest of `all` of them, and the `approvals`
 * that were given meanwhile. The first round is the time before anything was shown. */
typedef json_t Shown;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shown, json_decref)

/* What stands for an approval in the record. `parts` tell it from all others. The caller frees it.
 */
char *shown_approval_key(Strings parts);

/* Notes an approval that is new to the record: as given during the last round, unless `too_early`.
 */
void shown_note_approval(Shown **shown, const char *key, bool too_early);

/* Adds to `accepts` the fingerprints of those `findings` that were shown to this approval. */
void shown_find_accepted(const Shown *shown, const char *key, const FindingList *findings,
                         GTree *accepts);

/* Starts a round with the report's findings. If the record would pass about `room` bytes, a round
 * keeps only its digest, and so accepts the very same findings or none. */
void shown_add_round(Shown **shown, const Report *report, size_t room);

/* Sets the tag's seal, by which a status vouches for the record in a comment that others can edit.
 */
void shown_seal(const Shown *shown, StatusTag *tag);
