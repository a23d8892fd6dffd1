/* Where a change comes from and where its verdict goes: the options, the CI event and the forge. */
#pragma once

#include "gate/cli/options.h"
#include "gate/render/markdown.h"
#include "stages/engine/run.h"

typedef struct Hosting Hosting;

/* Reads the options and the environment. Borrows `options`. */
Hosting *hosting_open(const Options *options, GError **error);
void hosting_free(Hosting *hosting);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hosting, hosting_free)

/* The CI event no longer supplies sides, labels or approvals. It can still refuse a fork's code. */
void hosting_ignore_event(Hosting *hosting);

/* A view of --repo, be it a path or a URL. */
View *hosting_open_view(Hosting *hosting, GError **error);
/* Replaces all up to hosting_review, under --post, if the last verdict on this head, base and
 * policy is on the forge and there is nothing new but a decision: gives that report with the
 * approvals that stand now, and lends its policy. Otherwise NULL. */
Report *hosting_recall(Hosting *hosting, View *view, const Policy **policy);
/* Finds both sides (for a snapshot only the head), fetches what the view lacks and loads them. */
Change *hosting_load_change(Hosting *hosting, View *view, ChangeKind kind, GError **error);

/* Sets what the event, the token and the forge give a run. It is borrowed from `hosting`. */
void hosting_fill_run_options(Hosting *hosting, const Policy *policy, RunOptions *options);

/* Before the stages: under --post, a pass that the event casts doubt on must not outlast them. */
void hosting_withdraw_pass(Hosting *hosting, const Policy *policy);

/* After the stages and before anything is written: names the pull request, owners and deadline,
 * applies the approvals that stand, and concludes the report again. */
void hosting_review(Hosting *hosting, Run *run);

/* Replaces all of the above, for a report that was stored and may be forged: checks that it is
 * about the pull request's current head, then reviews it under the policy at that one's base. */
bool hosting_verify_stored(Hosting *hosting, Report *report, GError **error);

MarkdownOptions hosting_markdown_options(Hosting *hosting);

/* After the evidence is written: tells the CI runner, and posts under --post. A forge that fails
 * costs a warning and not the verdict, unless the report is a stored one, read only to be posted,
 * or the verdict is a pass whose target and labels the forge does not confirm. */
ExitStatus hosting_deliver(Hosting *hosting, const Report *report, GError **error);
/* There is no verdict: under --post, says so in the status. */
void hosting_deliver_failure(Hosting *hosting, const GError *cause);
