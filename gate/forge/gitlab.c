#include "gate/forge/gitlab.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/regex.h"
#include "gate/forge/api.h"
#include "gate/forge/comment_state.h"
#include "gate/net/url.h"

enum { DESCRIPTION_LIMIT = 255, LEVEL_DEVELOPER = 30, LEVEL_MAINTAINER = 40, EDIT_QUESTIONS = 20 };

static bool load_pull(Forge *forge, unsigned number, Pull *pull, GError **error)
{
    g_autoptr(json_t) json = api_get(forge, error, "merge_requests/%u", number);
    if (json == NULL)
        return false;
    pull_clear(pull);
    pull->number = number;
    object_id_parse(&pull->head, json_get_text(json, "sha"));
    object_id_parse(&pull->base, json_get_text(json_object_get(json, "diff_refs"), "start_sha"));
    pull->branch = g_strdup(json_get_text(json, "source_branch"));
    pull->base_branch = g_strdup(json_get_text(json, "target_branch"));
    pull->author = api_read_person(json_object_get(json, "author"));
    pull->description = g_strdup(json_get_text(json, "description"));
    pull->assignees = api_read_names(json_object_get(json, "assignees"), "username");
    pull->labels = json_dup_strings(json, "labels");
    pull->from_fork =
        json_get_int(json, "source_project_id") != json_get_int(json, "target_project_id");
    pull->closed = strings_contain(STRINGS("closed", "merged"), json_get_text(json, "state"));
    pull->draft = json_get_bool(json, "draft");
    return true;
}

static Blob *read_file(Forge *forge, const char *commit, const char *path, GError **error)
{
    g_autofree char *escaped = url_escape(path);
    g_autoptr(json_t) file = api_get(forge, error, "repository/files/%s?ref=%s", escaped, commit);
    return file != NULL ? api_read_content(file, path, error) : NULL;
}

static bool find_branch(Forge *forge, const char *branch, ObjectId *tip, GError **error)
{
    g_autofree char *escaped = url_escape(branch);
    g_autoptr(json_t) json = api_get(forge, error, "repository/branches/%s", escaped);
    return json != NULL && api_read_tip(json, branch, tip, error);
}

static int compare_ids(const void *left, const void *right)
{
    return THREE_WAY((*(Comment *const *)left)->id, (*(Comment *const *)right)->id);
}

/* A reaction changes `updated_at` too, and only GraphQL tells it from an edit. Without an answer,
 * the note counts as edited. */
static bool is_really_edited(Forge *forge, const Comment *note)
{
    static const char query[] =
        "query($id: NoteID!) { note(id: $id) { body lastEditedBy { id } } }";
    g_autofree char *id = g_strdup_printf("gid://gitlab/Note/%" G_GINT64_FORMAT, note->id);
    g_autoptr(json_t) request = json_pack("{s:s,s:{s:s}}", "query", query, "variables", "id", id);
    g_autoptr(json_t) answer = api_send(forge, API_SET("POST"), request, NULL, API_GRAPHQL);
    const json_t *found = json_object_get(json_object_get(answer, "data"), "note");
    return json_object_get(answer, "errors") != NULL ||
           !json_is_null(json_object_get(found, "lastEditedBy")) ||
           !text_equal(json_get_text(found, "body"), note->body);
}

/* Only the notes that address gate are worth a request. */
static void confirm_edits(Forge *forge, CommentList *notes)
{
    unsigned asked = 0;
    for (guint i = notes->len; i-- > 0 && asked < EDIT_QUESTIONS;) {
        Comment *note = notes->pdata[i];
        if (!note->edited || strcasestr(note->body, "gate:") == NULL ||
            comment_state_is_in(note->body))
            continue;
        note->edited = is_really_edited(forge, note);
        asked++;
    }
}

/* Leaves out the notes that GitLab itself wrote. */
CommentList *gitlab_read_notes(Forge *forge, const json_t *items)
{
    CommentList *notes = comment_list_new();
    FOR_EACH_ITEM(item, items) {
        if (!json_get_bool(item, "system"))
            api_read_comment(item, "author", notes);
    }
    g_ptr_array_sort(notes, compare_ids);
    confirm_edits(forge, notes);
    return notes;
}

static CommentList *list_comments(Forge *forge, unsigned number, GError **error)
{
    g_autoptr(json_t) items = api_list(forge, error, "merge_requests/%u/notes", number);
    return items != NULL ? gitlab_read_notes(forge, items) : NULL;
}

static bool write_comment(Forge *forge, unsigned number, gint64 id, const char *body,
                          GError **error)
{
    g_autoptr(json_t) request = json_object();
    json_put_text(request, "body", body);
    g_autoptr(json_t) answer =
        id == 0 ? api_send(forge, API_ADD, request, error, "merge_requests/%u/notes", number)
                : api_send(forge, API_SET("PUT"), request, error,
                           "merge_requests/%u/notes/%" G_GINT64_FORMAT, number, id);
    return answer != NULL;
}

static bool send_status(Forge *forge, const CommitStatus *status, const char *state, GError **error)
{
    g_autofree char *description = commit_status_describe(status, DESCRIPTION_LIMIT);
    g_autoptr(json_t) request = json_object();
    json_put_text(request, "state", state);
    json_put_text(request, "name", status->name);
    json_put_text(request, "description", description);
    if (status->url != NULL && strlen(status->url) <= DESCRIPTION_LIMIT)
        json_put_text(request, "target_url", status->url);
    if (status->pipeline != NULL)
        json_put_int(request, "pipeline_id", g_ascii_strtoll(status->pipeline, NULL, 10));

    g_autoptr(json_t) answer =
        api_send(forge, API_SET("POST"), request, error, "statuses/%s", status->commit);
    api_note_login(forge, json_object_get(answer, "author"));
    return answer != NULL;
}

static StatusList *list_statuses(Forge *forge, const char *commit, GError **error)
{
    g_autoptr(json_t) items =
        api_list(forge, error, "repository/commits/%s/statuses?all=true", commit);
    return items != NULL ? api_read_statuses(items, "name", "author") : NULL;
}

static bool has_tag_already(Forge *forge, const CommitStatus *status)
{
    g_autoptr(StatusList) statuses = list_statuses(forge, status->commit, NULL);
    FOR_EACH(const PostedStatus, posted, statuses) {
        if (text_equal(posted->name, status->name))
            return g_str_has_suffix(posted->description, status->tag ?: "");
    }
    return false;
}

static bool post_status(Forge *forge, const CommitStatus *status, GError **error)
{
    static const char *const states[] = {
        [STATE_ERROR] = "failed",
        [STATE_FAILURE] = "failed",
        [STATE_PENDING] = "pending",
        [STATE_SUCCESS] = "success",
    };
    g_autoptr(GError) cause = NULL;
    if (send_status(forge, status, states[status->state], &cause))
        return true;
    /* GitLab refuses to make a pending status pending again, and keeps its description. */
    if (strstr(cause->message, "via :enqueue from :pending") == NULL)
        return fail_with(error, &cause);
    return !status->is_read_back || has_tag_already(forge, status) ||
           (send_status(forge, status, "canceled", error) &&
            send_status(forge, status, states[status->state], error));
}

/* GitLab notes each push in the name of whoever made it. */
static bool find_authors(Forge *forge, const Pull *pull, Authors *authors, GError **error)
{
    g_autoptr(json_t) notes = api_list(forge, error, "merge_requests/%u/notes", pull->number);
    if (notes == NULL)
        return false;
    FOR_EACH_ITEM(note, notes) {
        if (json_get_bool(note, "system") &&
            regex_finds(REGEX("^added \\d+ (?:new )?commit"), json_get_text(note, "body")))
            authors_add(authors, json_get_text(json_object_get(note, "author"), "username"),
                        HAND_PUSHED);
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) commits = api_list(forge, &cause, "merge_requests/%u/commits", pull->number);
    FOR_EACH_ITEM(commit, commits)
        authors_add_co_authors(authors, json_get_text(commit, "message"));
    return api_allow_absence(cause, error);
}

static bool find_access(Forge *forge, const Person *person, Access *access, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) member = api_get(forge, &cause, "members/all/%" G_GINT64_FORMAT, person->id);
    json_int_t level = json_get_int(member, "access_level");
    if (level >= LEVEL_MAINTAINER)
        *access = ACCESS_ADMIN;
    else
        *access = level >= LEVEL_DEVELOPER ? ACCESS_WRITE : ACCESS_NONE;
    return api_allow_absence(cause, error);
}

static bool is_member(Forge *forge, const char *team, const Person *person, GError **error)
{
    g_autofree char *group = url_escape(team);
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) member =
        api_get(forge, &cause, "/groups/%s/members/%" G_GINT64_FORMAT, group, person->id);
    return api_allow_absence(cause, error) && member != NULL;
}

const ForgeKind forge_gitlab = {
    .name = "gitlab",
    .title = "GitLab",
    .public_server = "https://gitlab.com",
    .public_api = "https://gitlab.com/api/v4",
    .api_path = "/api/v4",
    .probe = "/version",
    .projects = "/projects/",
    .nested_projects = true,
    .file_pages = "/-/blob/",
    .pull_refs = "refs/merge-requests/",
    .credential = "PRIVATE-TOKEN: ",
    .page_size = "per_page=100",
    .git_user = "oauth2",
    .token_needs = "the role Developer and the scope `api`; CI_JOB_TOKEN cannot post",
    .token_hint = "a merge request's pipeline gets no protected variable, so clear \"Protect "
                  "variable\" on it",
    .codeowners = STRINGS("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"),
    .overrides_in_comments = true,
    .load_pull = load_pull,
    .read_file = read_file,
    .find_branch = find_branch,
    .list_comments = list_comments,
    .write_comment = write_comment,
    .post_status = post_status,
    .list_statuses = list_statuses,
    .list_reviews = gitlab_list_reviews,
    .request_review = gitlab_request_review,
    .find_authors = find_authors,
    .find_access = find_access,
    .is_member = is_member,
};
