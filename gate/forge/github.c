#include "gate/forge/github.h"

#include "gate/base/formats/json_loop.h"
#include "gate/forge/api.h"
#include "gate/net/url.h"

enum { DESCRIPTION_LIMIT = 140 };

static const char *repository_of(const json_t *side)
{
    return json_get_text(json_object_get(side, "repo"), "full_name");
}

void github_read_pull(const json_t *json, Pull *pull)
{
    const json_t *head = json_object_get(json, "head");
    const json_t *base = json_object_get(json, "base");
    pull_clear(pull);
    pull->number = (unsigned)json_get_int(json, "number");
    object_id_parse(&pull->head, json_get_text(head, "sha"));
    object_id_parse(&pull->base, json_get_text(base, "sha"));
    pull->branch = g_strdup(json_get_text(head, "ref"));
    pull->base_branch = g_strdup(json_get_text(base, "ref"));
    pull->author = api_read_person(json_object_get(json, "user"));
    pull->labels = api_read_names(json_object_get(json, "labels"), "name");
    pull->assignees = api_read_names(json_object_get(json, "assignees"), "login");
    pull->description = g_strdup(json_get_text(json, "body"));
    pull->source = g_strdup(repository_of(head));
    /* A fork that was deleted has no name. */
    pull->from_fork = !login_equal(repository_of(head), repository_of(base));
    pull->closed = text_equal(json_get_text(json, "state"), "closed");
    pull->draft = json_get_bool(json, "draft");
    /* Gitea's base is the branch as it is now, which holds the head once that is merged. */
    if (pull->closed && json_get_text(json, "merge_base") != NULL)
        object_id_parse(&pull->base, json_get_text(json, "merge_base"));
}

bool github_find_pull(Forge *forge, const ObjectId *head, unsigned *number, GError **error)
{
    g_autoptr(json_t) items = api_list(forge, error, "pulls");
    FOR_EACH_ITEM(item, items) {
        if (text_equal(json_get_text(json_object_get(item, "head"), "sha"), head->hex)) {
            *number = (unsigned)json_get_int(item, "number");
            return true;
        }
    }
    return items != NULL && fail(error, GATE_ERROR_NOT_FOUND,
                                 "no open pull request has the head %.7s; give --pr", head->hex);
}

bool github_load_pull(Forge *forge, unsigned number, Pull *pull, GError **error)
{
    g_autoptr(json_t) json = api_get(forge, error, "pulls/%u", number);
    if (json == NULL)
        return false;
    if (json_object_get(json, "labels") == NULL)
        return fail(error, GATE_ERROR_INPUT, "the answer about pull request %u has no labels",
                    number);
    github_read_pull(json, pull);
    pull->number = number;
    return true;
}

static char *escape_path(const char *path)
{
    return g_uri_escape_string(path, "/", FALSE);
}

Blob *github_read_file(Forge *forge, const char *commit, const char *path, GError **error)
{
    g_autofree char *escaped = escape_path(path);
    g_autoptr(json_t) file = api_get(forge, error, "contents/%s?ref=%s", escaped, commit);
    return file != NULL ? api_read_content(file, path, error) : NULL;
}

bool github_find_branch(Forge *forge, const char *branch, ObjectId *tip, GError **error)
{
    g_autofree char *escaped = escape_path(branch);
    g_autoptr(json_t) json = api_get(forge, error, "branches/%s", escaped);
    return json != NULL && api_read_tip(json, branch, tip, error);
}

CommentList *github_list_comments(Forge *forge, unsigned number, GError **error)
{
    g_autoptr(json_t) items = api_list(forge, error, "issues/%u/comments", number);
    if (items == NULL)
        return NULL;
    CommentList *comments = comment_list_new();
    FOR_EACH_ITEM(item, items)
        api_read_comment(item, "user", comments);
    return comments;
}

bool github_write_comment(Forge *forge, unsigned number, gint64 id, const char *body,
                          GError **error)
{
    g_autoptr(json_t) request = json_object();
    json_put_text(request, "body", body);
    g_autoptr(json_t) answer =
        id == 0 ? api_send(forge, API_ADD, request, error, "issues/%u/comments", number)
                : api_send(forge, API_SET("PATCH"), request, error,
                           "issues/comments/%" G_GINT64_FORMAT, id);
    return answer != NULL;
}

/* GitHub refuses a description with a character of four bytes. */
static char *fit_description(const CommitStatus *status)
{
    g_autofree char *valid = commit_status_describe(status, DESCRIPTION_LIMIT);
    GString *narrow = g_string_new(NULL);
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(narrow, character > G_MAXUINT16 ? '?' : character);
    }
    return g_string_free(narrow, FALSE);
}

bool github_post_status(Forge *forge, const CommitStatus *status, GError **error)
{
    static const char *const states[] = {
        [STATE_ERROR] = "error",
        [STATE_FAILURE] = "failure",
        [STATE_PENDING] = "pending",
        [STATE_SUCCESS] = "success",
    };
    g_autofree char *description = fit_description(status);
    g_autoptr(json_t) request = json_object();
    json_put_text(request, "state", states[status->state]);
    json_put_text(request, "context", status->name);
    json_put_text(request, "description", description);
    json_put_text(request, "target_url", status->url);
    g_autoptr(json_t) answer =
        api_send(forge, API_SET("POST"), request, error, "statuses/%s", status->commit);
    api_note_login(forge, json_object_get(answer, "creator"));
    return answer != NULL;
}

StatusList *github_list_statuses(Forge *forge, const char *commit, GError **error)
{
    g_autoptr(json_t) items = api_list(forge, error, "commits/%s/statuses", commit);
    return items != NULL ? api_read_statuses(items, "context", "creator") : NULL;
}

ReviewList *github_list_reviews(Forge *forge, const Pull *pull, GError **error)
{
    g_autoptr(json_t) items = api_list(forge, error, "pulls/%u/reviews", pull->number);
    if (items == NULL)
        return NULL;
    ReviewList *reviews = review_list_new();
    FOR_EACH_ITEM(item, items) {
        const char *state = json_get_text(item, "state");
        if (strings_contain(STRINGS("PENDING", "REQUEST_REVIEW"), state))
            continue;
        Review *review =
            review_add(reviews, json_get_text(item, "body"), json_get_text(item, "submitted_at"));
        review->id = json_get_int(item, "id");
        review->node = g_strdup(json_get_text(item, "node_id"));
        review->author = api_read_person(json_object_get(item, "user"));
        review->approved_once = text_equal(state, "APPROVED");
        review->approves = review->approved_once && !json_get_bool(item, "dismissed");
        review->only_comments = strings_contain(STRINGS("COMMENTED", "COMMENT"), state);
        review->official = json_get_bool(item, "official");
        object_id_parse(&review->commit, json_get_text(item, "commit_id"));
    }
    return reviews;
}

/* One at a time, as a list is refused whole if any of it cannot review. */
bool github_request_review(Forge *forge, unsigned number, const char *owner, GError **error)
{
    g_auto(GStrv) team = g_strsplit(owner, "/", 2);
    g_autofree char *organization = g_path_get_dirname(forge->project);
    if (team[1] != NULL && !login_equal(team[0], organization))
        return fail(error, GATE_ERROR_INPUT, "it is not a team of %s", organization);
    g_autoptr(json_t) request = json_object();
    json_put_strings(request, team[1] != NULL ? "team_reviewers" : "reviewers",
                     STRINGS(team[1] ?: owner));
    g_autoptr(json_t) answer =
        api_send(forge, API_SET("POST"), request, error, "pulls/%u/requested_reviewers", number);
    return answer != NULL;
}

static bool is_foreign(const json_t *edit, const Review *review)
{
    return !login_equal(json_get_text(json_object_get(edit, "editor"), "login"),
                        review->author.login);
}

/* The REST API gives the edited text, and no sign of the edit. */
static bool find_foreign_edit(Forge *forge, const Review *review, bool *edited, GError **error)
{
    static const char query[] = "query($id: ID!) { node(id: $id) { "
                                "... on PullRequestReview { lastEditedAt editor { login } } "
                                "... on Comment { userContentEdits(first: 100) { "
                                "pageInfo { hasNextPage } nodes { editor { login } } } } } }";
    g_autoptr(json_t) request =
        json_pack("{s:s,s:{s:s?}}", "query", query, "variables", "id", review->node);
    g_autoptr(json_t) answer = api_send(forge, API_SET("POST"), request, error, API_GRAPHQL);
    if (answer == NULL)
        return false;
    const json_t *node = json_object_get(json_object_get(answer, "data"), "node");
    if (json_object_get(node, "lastEditedAt") == NULL) {
        const json_t *first = json_array_get(json_object_get(answer, "errors"), 0);
        return fail(error, GATE_ERROR_INPUT, "GitHub does not say who edited %s's review: %s",
                    review->author.login, json_get_text(first, "message") ?: "it is not found");
    }
    const json_t *edits = json_object_get(node, "userContentEdits");
    *edited = (json_get_text(node, "lastEditedAt") != NULL && is_foreign(node, review)) ||
              json_get_bool(json_object_get(edits, "pageInfo"), "hasNextPage");
    FOR_EACH_ITEM(edit, json_object_get(edits, "nodes"))
        *edited = *edited || is_foreign(edit, review);
    return true;
}

bool github_find_access(Forge *forge, const Person *person, Access *access, GError **error)
{
    g_autofree char *login = url_escape(person->login);
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) json = api_get(forge, &cause, "collaborators/%s/permission", login);
    const char *permission = json_get_text(json, "permission");
    if (strings_contain(STRINGS("admin", "owner"), permission))
        *access = ACCESS_ADMIN;
    else
        *access = text_equal(permission, "write") ? ACCESS_WRITE : ACCESS_NONE;
    return api_allow_absence(cause, error);
}

static bool is_member(Forge *forge, const char *team, const Person *person, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(team, "/", 2);
    if (g_strv_length(parts) != 2)
        return false;
    g_autofree char *login = url_escape(person->login);
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) membership =
        api_get(forge, &cause, "/orgs/%s/teams/%s/memberships/%s", parts[0], parts[1], login);
    return api_allow_absence(cause, error) &&
           text_equal(json_get_text(membership, "state"), "active");
}

const ForgeKind forge_github = {
    .name = "github",
    .title = "GitHub",
    .public_server = "https://github.com",
    .public_api = "https://api.github.com",
    .api_path = "/api/v3",
    .probe = "/meta",
    .projects = "/repos/",
    .file_pages = "/blob/",
    .pull_refs = "refs/pull/",
    .credential = "Authorization: Bearer ",
    .headers = STRINGS("Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28"),
    .page_size = "per_page=100",
    .git_user = "x-access-token",
    .token_needs = "the permissions `statuses: write` and `pull-requests: write`",
    .codeowners = STRINGS(".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"),
    .writers_edit_comments = true,
    .nameless_is_app = true,
    .hosts_actions = true,
    .load_pull = github_load_pull,
    .read_file = github_read_file,
    .find_branch = github_find_branch,
    .list_comments = github_list_comments,
    .write_comment = github_write_comment,
    .post_status = github_post_status,
    .list_statuses = github_list_statuses,
    .list_reviews = github_list_reviews,
    .request_review = github_request_review,
    .find_authors = github_find_authors,
    .find_foreign_edit = find_foreign_edit,
    .find_access = github_find_access,
    .is_member = is_member,
};
