#include "gate/forge/api.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/regex.h"
#include "gate/net/http.h"
#include "gate/net/url.h"

enum { PAGE_LIMIT = 100, TIMEOUT_SECONDS = 30, MESSAGE_LIMIT = 300 };

static char *url_of(const Forge *forge, const char *path)
{
    if (text_equal(path, API_GRAPHQL) && g_str_has_suffix(forge->api_url, forge->kind->api_path)) {
        g_autofree char *parent = g_path_get_dirname(forge->api_url);
        return g_strconcat(parent, path, NULL);
    }
    if (path[0] == '/')
        return g_strconcat(forge->api_url, path, NULL);
    g_autofree char *project =
        forge->kind->nested_projects ? url_escape(forge->project) : g_strdup(forge->project);
    return g_strconcat(forge->api_url, forge->kind->projects, project, text_empty(path) ? "" : "/",
                       path, NULL);
}

static GateError error_code_of(const HttpResponse *response)
{
    if (response->status >= HTTP_SERVER_ERROR || http_is_throttled(response))
        return GATE_ERROR_NETWORK;
    if (response->status == HTTP_UNAUTHORIZED || response->status == HTTP_FORBIDDEN)
        return GATE_ERROR_DENIED;
    return response->status == HTTP_NOT_FOUND ? GATE_ERROR_NOT_FOUND : GATE_ERROR_INPUT;
}

static bool refuse(const Forge *forge, const char *method, const HttpResponse *response,
                   GError **error)
{
    g_autoptr(json_t) answer = json_parse(response->body, NULL);
    g_autoptr(GString) said = g_string_new(json_get_text(answer, "message"));
    if (forge->token != NULL)
        g_string_replace(said, forge->token, "[token]", 0);
    g_autofree char *message = text_clip(said->str, MESSAGE_LIMIT);
    return fail(error, error_code_of(response), "%s %s: HTTP %ld%s%s", method, response->body->path,
                response->status, text_empty(message) ? "" : ", ", message);
}

static HttpResponse *call(const Forge *forge, ApiVerb verb, const char *path, const json_t *body,
                          GError **error)
{
    g_autofree char *url = url_of(forge, path);
    g_autofree char *credential =
        forge->token != NULL ? g_strconcat(forge->kind->credential, forge->token, NULL) : NULL;
    const HttpRequest request = {
        .method = verb.method,
        .repeatable = verb.repeatable,
        .url = url,
        .headers = forge->kind->headers,
        .credential = credential,
        .body = body,
        .timeout_seconds = TIMEOUT_SECONDS,
    };
    g_autoptr(HttpResponse) response = http_send(&request, error);
    if (response != NULL && !http_is_success(response->status)) {
        refuse(forge, verb.method, response, error);
        return NULL;
    }
    return g_steal_pointer(&response);
}

json_t *api_get(Forge *forge, GError **error, const char *path, ...)
{
    g_autofree char *formatted_path = FORMATTED(path);
    g_autoptr(HttpResponse) response = call(forge, API_SET("GET"), formatted_path, NULL, error);
    return response != NULL ? json_parse(response->body, error) : NULL;
}

json_t *api_send(Forge *forge, ApiVerb verb, const json_t *body, GError **error, const char *path,
                 ...)
{
    g_autofree char *formatted_path = FORMATTED(path);
    g_autoptr(HttpResponse) response = call(forge, verb, formatted_path, body, error);
    return response != NULL ? json_parse(response->body, error) : NULL;
}

/* Only the query of a link is used, so that no link can lead the token to another host. Some of
 * Gitea's lists have no links, and give a total instead. */
static char *next_query(const char *first, const HttpResponse *response, size_t count,
                        unsigned page)
{
    char *linked =
        regex_capture(REGEX("<[^<>?]*\\?([^<>]*)>; *rel=\"next\""), http_header(response, "link"));
    if (linked != NULL)
        return linked;
    if (count < g_ascii_strtoull(http_header(response, "x-total-count") ?: "", NULL, 10))
        return g_strdup_printf("%s&page=%u", first, page + 1);
    return NULL;
}

json_t *api_list(Forge *forge, GError **error, const char *path, ...)
{
    g_autofree char *list = FORMATTED(path);
    g_auto(GStrv) parts = g_strsplit(list, "?", 2);
    g_autofree char *first = g_strjoin("&", forge->kind->page_size, parts[1], NULL);
    g_autofree char *query = g_strconcat(first, forge->kind->first_page, NULL);
    g_autoptr(json_t) all = json_array();
    for (unsigned page = 1; page <= PAGE_LIMIT; page++) {
        g_autofree char *paged = g_strconcat(parts[0], "?", query, NULL);
        g_autoptr(HttpResponse) response = call(forge, API_SET("GET"), paged, NULL, error);
        g_autoptr(json_t) items = response != NULL ? json_parse(response->body, error) : NULL;
        if (items == NULL)
            return NULL;
        if (json_array_extend(all, items) != 0)
            return fail_null(error, GATE_ERROR_INPUT, "%s: expected a JSON array",
                             response->body->path);
        g_free(query);
        query = next_query(first, response, json_array_size(all), page);
        if (query == NULL || json_array_size(items) == 0)
            return g_steal_pointer(&all);
    }
    return fail_null(error, GATE_ERROR_LIMIT, "%s has more than the limit of %d pages", list,
                     PAGE_LIMIT);
}

bool api_allow_absence(GError *cause, GError **error)
{
    if (cause == NULL || error_is(cause, GATE_ERROR_NOT_FOUND))
        return true;
    g_propagate_error(error, g_error_copy(cause));
    return false;
}

static const char *login_of(const json_t *user)
{
    return json_get_text(user, "login") ?: json_get_text(user, "username");
}

/* Gitea gives its Actions a user with a negative id. */
static bool is_bot(const json_t *user)
{
    return text_equal(json_get_text(user, "type"), "Bot") || json_get_int(user, "id") < 0;
}

Person api_read_person(const json_t *user)
{
    return (Person){
        .login = g_strdup(login_of(user)),
        .id = json_get_int(user, "id"),
        .is_bot = is_bot(user),
    };
}

GStrv api_read_names(const json_t *items, const char *key)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    FOR_EACH_ITEM(item, items)
        g_strv_builder_add(names, json_get_text(item, key) ?: "");
    return g_strv_builder_end(names);
}

void api_read_comment(const json_t *item, const char *author_key, CommentList *comments)
{
    Comment *comment = g_new(Comment, 1);
    comment->id = json_get_int(item, "id");
    comment->author = api_read_person(json_object_get(item, author_key));
    comment->body = g_strdup(json_get_text(item, "body") ?: "");
    comment->at = g_strdup(json_get_text(item, "created_at"));
    comment->edited = !text_equal(comment->at, json_get_text(item, "updated_at"));
    g_ptr_array_add(comments, comment);
}

static CommitState read_state(const json_t *status)
{
    const char *word = json_get_text(status, "state") ?: json_get_text(status, "status");
    if (text_equal(word, "success"))
        return STATE_SUCCESS;
    if (strings_contain(STRINGS("failure", "failed"), word))
        return STATE_FAILURE;
    return text_equal(word, "pending") ? STATE_PENDING : STATE_ERROR;
}

static int compare_newest_first(const void *left, const void *right)
{
    return THREE_WAY((*(PostedStatus *const *)right)->id, (*(PostedStatus *const *)left)->id);
}

StatusList *api_read_statuses(const json_t *items, const char *name_key, const char *creator_key)
{
    StatusList *statuses = status_list_new();
    FOR_EACH_ITEM(item, items) {
        PostedStatus *status = g_new(PostedStatus, 1);
        *status = (PostedStatus){
            .id = json_get_int(item, "id"),
            .name = g_strdup(json_get_text(item, name_key) ?: ""),
            .description = g_strdup(json_get_text(item, "description") ?: ""),
            .state = read_state(item),
            .url = g_strdup(json_get_text(item, "target_url")),
            .creator = g_strdup(login_of(json_object_get(item, creator_key))),
            .at = g_strdup(json_get_text(item, "created_at")),
            .by_bot = is_bot(json_object_get(item, creator_key)),
        };
        g_ptr_array_add(statuses, status);
    }
    /* Gitea orders them by the second, and GitLab has the oldest first. */
    g_ptr_array_sort(statuses, compare_newest_first);
    return statuses;
}

Blob *api_read_content(const json_t *file, const char *path, GError **error)
{
    const char *content = json_get_text(file, "content");
    if (content == NULL || !text_equal(json_get_text(file, "encoding"), "base64"))
        return fail_null(error, GATE_ERROR_INPUT, "%s is too large, or not a regular file", path);
    size_t size = 0;
    char *bytes = g_realloc(g_base64_decode(content, &size), strlen(content) + 1);
    bytes[size] = '\0';
    return blob_new_take(path, bytes, size);
}

bool api_read_tip(const json_t *branch, const char *name, ObjectId *tip, GError **error)
{
    const json_t *commit = json_object_get(branch, "commit");
    ObjectId id;
    if (!object_id_parse(&id, json_get_text(commit, "sha") ?: json_get_text(commit, "id")))
        return fail(error, GATE_ERROR_INPUT, "the forge names no commit for the branch `%s`", name);
    *tip = id;
    return true;
}

void api_note_login(Forge *forge, const json_t *user)
{
    if (login_of(user) != NULL)
        text_set(&forge->login, login_of(user));
}
