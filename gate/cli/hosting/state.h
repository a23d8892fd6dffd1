/* What the parts of hosting.h share. */
#pragma once

#include "gate/cli/hosting/hosting.h"
#include "gate/forge/ci/event.h"
#include "gate/forge/comment_state.h"
#include "gate/git/fetch.h"

struct Hosting {
    const Options *options;
    /* What is being judged: the CI's event, as the options and the forge have amended it. */
    Event event;
    char *token;
    char *repository_url; /* --repo if it is a URL, else the clone's origin, or NULL */
    bool is_stored;
    bool pull_is_fresh;   /* the forge has been asked about the pull request */
    bool retargeted;      /* its target branch is not the one in the event */
    char *doubt;          /* why its present target, labels or tip are not known; or NULL */
    const Policy *policy; /* the run's, once it starts; NULL for a stored report */

    Forge *forge;
    GError *no_forge;

    ApprovalList *early_approvals;
    Authors *authors;            /* those that the change's own commits name */
    CommentState *comment_state; /* what the last comment remembers, or NULL */
    Shown *shown;                /* its record of shown findings, with the approvals since */
    bool shown_is_current;       /* otherwise the comment keeps the record that it has */
    char *outrun_by;             /* whose approval came before some findings, or NULL */
    char *file_url, *how_to_accept, *refusal;
};

/* Borrowed. It is looked for on first use, since that may take a request. */
Forge *hosting_forge(Hosting *hosting, GError **error);
/* Likewise, but NULL unless the options or the CI system speak of a forge. */
Forge *hosting_named_forge(Hosting *hosting);

/* Whether --repo is on a server. */
bool hosting_repo_is_url(const Hosting *hosting);
/* For a --repo that is a path or a file: URL. */
View *hosting_view_of_clone(const Hosting *hosting, GError **error);
/* Notes the clone's origin, and drops an event that is about some other repository. */
void hosting_note_view(Hosting *hosting, View *view);
/* Replaces what the event says of the pull request with what the forge says now. */
bool hosting_load_pull(Hosting *hosting, unsigned number, GError **error);
/* Keeps the event's head, and takes the labels and target of now, or sets `doubt`. */
void hosting_refresh_pull(Hosting *hosting);
/* Leaves `tip` alone unless the forge has said that the pull request is open. */
bool hosting_find_target_tip(Hosting *hosting, ObjectId *tip, GError **error);
/* `base` stands in for a tip that could not be fetched: sets `doubt` unless it is that tip. */
void hosting_confirm_target_tip(Hosting *hosting, const ObjectId *base);
void hosting_doubt_target(Hosting *hosting, const GError *cause);
/* Adds a finding for `doubt`, if it is set. */
void hosting_report_doubt(const Hosting *hosting, Report *report);
/* Whether it is that finding, which only another run can lift. */
bool hosting_is_doubt(const Finding *finding);
/* Whether these labels call for stricter rules than the report was judged by; if so, sets `error`.
 */
bool hosting_labels_outdate(Strings labels, const Policy *policy, const Report *report,
                            GError **error);

typedef enum { TARGET_SAME, TARGET_UNKNOWN, TARGET_CHANGED } TargetCheck;
/* Asks again once the verdict is ready. Sets `error` unless all is as it was judged. */
TargetCheck hosting_check_target(Hosting *hosting, const Report *report, GError **error);

/* The files at the base: in `view` if there is one, else on the forge. */
typedef struct {
    Hosting *hosting;
    View *view;
    ObjectId commit;
} BaseFiles;

/* The first of `paths` that is there; GATE_ERROR_NOT_FOUND if none is. */
Blob *base_files_read(const BaseFiles *base, Strings paths, size_t limit, GError **error);

bool hosting_has_pull(const Hosting *hosting);
/* The overrides as they stand before the stages, so that an overridden finding stops none. */
const ApprovalList *hosting_early_approvals(Hosting *hosting, const Policy *policy);
/* Reads the last comment and the approvals, lifts what they may, and concludes the report again. */
void hosting_apply_approvals(Hosting *hosting, const Policy *policy, Report *report);
void hosting_review_report(const BaseFiles *base, const Policy *policy, Report *report);
