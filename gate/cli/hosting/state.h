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
    bool pull_is_fresh; /* the forge has been asked about the pull request */
    bool retargeted;    /* its target branch is not the one in the event */

    Forge *forge;
    GError *no_forge;

    ApprovalList *early_approvals;
    CommentState *comment_state; /* what the last comment remembers, or NULL */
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
/* Keeps the event's head, and takes the labels and target of now, if the forge answers. */
void hosting_refresh_pull(Hosting *hosting);
/* Leaves `tip` alone unless the forge has said that the pull request is open. */
bool hosting_find_target_tip(Hosting *hosting, ObjectId *tip, GError **error);
/* Whether the target is no longer the one that was judged against; if so, tells the user. */
bool hosting_target_has_changed(Hosting *hosting);

/* The files at the base: in `view` if there is one, else on the forge. */
typedef struct {
    Hosting *hosting;
    View *view;
    ObjectId commit;
} BaseFiles;

/* The first of `paths` that is there; GATE_ERROR_NOT_FOUND if none is. */
Blob *base_files_read(const BaseFiles *base, Strings paths, size_t limit, GError **error);

/* The approvals as they stand before the stages, so that an overridden finding stops none. */
const ApprovalList *hosting_early_approvals(Hosting *hosting, const Policy *policy);
void hosting_review_report(const BaseFiles *base, const Policy *policy, Report *report);

/* `gate`, or for anything less than a whole pull request a name below it. The caller frees it. */
char *hosting_status_name(const Hosting *hosting, const Report *report);
/* Whether the report is one that the pull request's comment shows. */
bool hosting_has_comment(const Hosting *hosting, const Report *report);
