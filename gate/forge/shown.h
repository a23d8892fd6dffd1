/* Which findings the comment showed when each approval was given, and what is left of that after
 * the pushes since. It needs no clock: an approval that the last run did not know was given while
 * that run's findings were shown. */
#pragma once

#include "gate/core/report.h"
#include "gate/forge/status_tag.h"

/* An array of rounds, the oldest first; NULL is one with none. A round has its `head`, the
 * `findings` and the `gaps` (of `gate/incomplete`) that needed review, a digest of `all` of them,
 * the `subjects` of all that held the change, and the `approvals` that were given meanwhile, or
 * that a push has `voided` since. The first round is the time before anything was shown. It also
 * has, of the last head, the `diff`, the `merge_base`, the `authors` and what was `lifted`.
 */
typedef json_t Shown;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shown, json_decref)

/* What stands for an approval in the record. `parts` tell it from all others. The caller frees it.
 */
char *shown_approval_key(Strings parts);

/* Notes an approval that is new to the record: as given during the last round, unless `too_early`.
 */
void shown_note_approval(Shown **shown, const char *key, bool too_early);

/* Starts a round for the approvals that name a head before gate has judged it. GitHub may have
 * moved them there, so they get only what that head shares with the last. */
void shown_open_head(Shown *shown, const ObjectId *head);

/* The head of the last round, and of an approval's; or NULL. */
const char *shown_last_head(const Shown *shown);
const char *shown_head_of(const Shown *shown, const char *key);

/* After shown_open_head: moves the record on to the report's head. Approvals stay if that is a
 * merge or rebase with the same diff, and overrides if their subjects are there; unless `lasts`,
 * nothing does. */
void shown_follow_push(Shown *shown, const Report *report, bool lasts);

/* Whether an approval still accepts anything. */
bool shown_keeps_approval(const Shown *shown, const char *key);
bool shown_has_voided(const Shown *shown, const char *key);
/* Whether a person's decision lifted the finding on the last head. */
bool shown_has_lifted(const Shown *shown, const Finding *finding);
/* Whether the finding's subject is as it was when the approval was given. */
bool shown_keeps_subject(const Shown *shown, const char *key, const Finding *finding);
/* Adds to `accepts` the fingerprints of those `findings` that were shown to this approval. */
void shown_find_accepted(const Shown *shown, const char *key, const FindingList *findings,
                         GTree *accepts);

/* Those who had a hand in the diff, if only merges and rebases have followed it; otherwise NULL. */
const json_t *shown_settled_authors(const Shown *shown);
/* Takes `authors`. */
void shown_note_authors(Shown **shown, json_t *authors);

/* Starts a round with the report's findings. If the record would pass about `room` bytes, a round
 * keeps only its digest, and so accepts the very same findings or none. */
void shown_add_round(Shown **shown, const Report *report, size_t room);
/* A record of the report's round alone, for where there is no comment to keep one. */
Shown *shown_of_report(const Report *report);

/* Sets the tag's seal, by which a status vouches for the record in a comment that others can edit.
 */
void shown_seal(const Shown *shown, StatusTag *tag);
