/* One project on one forge. A new forge is a ForgeKind in a file of its own and a row in forge.c.
 */
#pragma once

#include "gate/base/formats/json.h"
#include "gate/forge/authors.h"
#include "gate/forge/records.h"

typedef struct ForgeKind ForgeKind;

typedef struct {
    const ForgeKind *kind;
    char *api_url, *server_url; /* without a last slash */
    char *project;              /* OWNER/NAME */
    char *token;                /* or NULL */
    char *login;                /* whose token it is, once that is known */
    bool login_is_withheld;     /* the token may not ask */
} Forge;

struct ForgeKind {
    const char *name;  /* for --forge */
    const char *title; /* for messages */

    const char *public_server, *public_api; /* the maker's own service */
    const char *api_path;                   /* below any other server */
    const char *probe;                      /* a path of the API that answers without a token */
    const char *projects;                   /* the path of the API that holds the projects */
    bool nested_projects;                   /* a project's name may have many parts */
    const char *file_pages;                 /* below a project's page, before a commit and path */
    const char *pull_refs;                  /* before a number and "/head" */

    const char *credential; /* the header, up to the token */
    Strings headers;
    const char *page_size;  /* a query that asks for the largest page */
    const char *first_page; /* follows it, where a list is not paged otherwise; or NULL */
    const char *git_user;   /* goes with the token in a fetch */
    const char *token_needs;
    const char *token_hint; /* why a job may lack a token that was set up; or NULL */

    Strings codeowners; /* where that file may be; the first one found counts */
    bool codeowners_use_regex;
    bool overrides_in_comments; /* an approval has no text of its own */
    bool writers_edit_comments; /* anyone with write access can edit gate's */
    bool nameless_is_app;       /* only an app's token may not ask whose it is */
    bool hosts_actions;

    bool (*load_pull)(Forge *forge, unsigned number, Pull *pull, GError **error);
    /* GATE_ERROR_NOT_FOUND if there is no such file, or the token may not see it. */
    Blob *(*read_file)(Forge *forge, const char *commit, const char *path, GError **error);
    bool (*find_branch)(Forge *forge, const char *branch, ObjectId *tip, GError **error);

    CommentList *(*list_comments)(Forge *forge, unsigned number, GError **error);
    /* An `id` of 0 adds a comment. */
    bool (*write_comment)(Forge *forge, unsigned number, gint64 id, const char *body,
                          GError **error);
    /* Learns `login` from the answer. */
    bool (*post_status)(Forge *forge, const CommitStatus *status, GError **error);
    StatusList *(*list_statuses)(Forge *forge, const char *commit, GError **error);

    ReviewList *(*list_reviews)(Forge *forge, const Pull *pull, GError **error);
    /* `owner` is a user or a team, without the @. Asking twice is harmless. */
    bool (*request_review)(Forge *forge, unsigned number, const char *owner, GError **error);
    /* Adds whoever wrote or pushed a commit of the pull request, or set a bot to work on it. */
    bool (*find_authors)(Forge *forge, const Pull *pull, Authors *authors, GError **error);
    /* Whether someone else has edited its text. NULL if list_reviews never gives such. */
    bool (*find_foreign_edit)(Forge *forge, const Review *review, bool *edited, GError **error);
    /* Sets to pending each pass that rests on an approval and is older than a dismissal, and adds
     * it to `withdrawn`, as a Withdrawal. NULL if the forge has no need of it. */
    bool (*withdraw_dismissed)(Forge *forge, GArray *withdrawn, GError **error);
    bool (*find_access)(Forge *forge, const Person *person, Access *access, GError **error);
    /* Sets `error` only if the forge would not say. `team` has no @. */
    bool (*is_member)(Forge *forge, const char *team, const Person *person, GError **error);
};

extern const ForgeKind forge_github, forge_gitea, forge_gitlab;
extern const ForgeKind *const forge_kinds[];

const ForgeKind *forge_kind_find(const char *name, GError **error);

void forge_free(Forge *forge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forge, forge_free)

/* Whose token it is, or NULL: a job's token may not ask. */
const char *forge_login(Forge *forge);
