/* What the parts of hosting.h share. */
#pragma once

#include "gate/cli/hosting/hosting.h"
#include "gate/forge/ci/event.h"
#include "gate/forge/comment_state.h"
#include "gate/git/fetch.h"

/* What people have decided, as the forge told it at one moment. Whatever is not known is zero. */
typedef struct {
    const Pull *pull; /* the event's, or `loaded` */
    Pull loaded;
    ReviewList *reviews;
    CommentList *comments;
    GError *failure;        /* why one of those is missing */
    char *digest;           /* of the reviews and comments */
    const Comment *comment; /* gate's, among them */
    CommentState *last;     /* what gate's comment remembers */

    Shown *shown;          /* its record of shown findings, with the approvals since */
    bool shown_is_current; /* otherwise the comment keeps the record that it has */
    Authors *authors;
    ApprovalList *approvals; /* those that count */
    GPtrArray *remarks;      /* why others do not */
} Decisions;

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
    Policy *recalled_policy;
    CommentWhen comment_when;
    bool requests_reviews;

    Forge *forge;
    GError *no_forge;

    ApprovalList *early_approvals;
    Authors *authors; /* those that the change's own commits name */
    Decisions decisions;
    DecisionHelp *help; /* NULL unless someone can decide */
    char *judged;       /* as recall_identify gives it */
    char *file_url, *evidence_url, *refusal;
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
