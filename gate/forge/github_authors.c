/* What GitHub and Gitea know of a pull request's authors. An older server lacks some of these
 * lists, and a private fork's is hidden, so a list that is not found has no entries. */
#include "gate/base/formats/json_loop.h"
#include "gate/forge/api.h"
#include "gate/forge/github.h"
#include "gate/net/url.h"

static const char *login_at(const json_t *object, const char *key)
{
    return json_get_text(json_object_get(object, key), "login");
}

static bool is_bot_at(const json_t *object, const char *key)
{
    return text_equal(json_get_text(json_object_get(object, key), "type"), "Bot");
}

static bool is_head(const Pull *pull, const json_t *item, const char *key)
{
    return text_equal(json_get_text(item, key), pull->head.hex);
}

static void read_commit(const json_t *item, const Pull *pull, Authors *authors)
{
    authors_add(authors, login_at(item, "author"), HAND_WROTE);
    authors_add(authors, login_at(item, "committer"), HAND_WROTE);
    const json_t *commit = json_object_get(item, "commit");
    /* Any other committer's date is from a clock that may be wrong. */
    if (is_head(pull, item, "sha") && text_equal(login_at(item, "committer"), "web-flow"))
        authors_note_arrival(authors, json_get_text(json_object_get(commit, "committer"), "date"));
    /* GitHub names the reviewer as co-author when the author takes their suggestion. */
    bool is_suggestion = text_equal(login_at(item, "committer"), "web-flow") &&
                         !is_bot_at(item, "author") && !pull->author.is_bot;
    if (!is_suggestion)
        authors_add_co_authors(authors, json_get_text(commit, "message"));
}

/* Gives the set of their ids. */
static GTree *read_commits(Forge *forge, const Pull *pull, const char *query, Authors *authors,
                           GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) items = api_list(forge, &cause, "pulls/%u/commits%s", pull->number, query);
    if (!api_allow_absence(cause, error))
        return NULL;
    GTree *ids = string_map_new(NULL);
    string_map_add(ids, pull->head.hex);
    FOR_EACH_ITEM(item, items) {
        string_map_add(ids, json_get_text(item, "sha") ?: pull->head.hex);
        read_commit(item, pull, authors);
    }
    return ids;
}

/* A commit can claim any address. This says whose account moved the branch to it. */
static bool read_pushes(Forge *forge, const Pull *pull, GTree *commits, Authors *authors,
                        GError **error)
{
    if (pull->source == NULL || pull->branch == NULL)
        return true;
    g_autofree char *branch = url_escape(pull->branch);
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) items =
        api_list(forge, &cause, "/repos/%s/activity?ref=%s", pull->source, branch);
    FOR_EACH_ITEM(item, items) {
        if (string_map_has(commits, json_get_text(item, "after") ?: ""))
            authors_add(authors, login_at(item, "actor"), HAND_PUSHED);
        if (is_head(pull, item, "after"))
            authors_note_arrival(authors, json_get_text(item, "timestamp"));
    }
    return api_allow_absence(cause, error);
}

static bool read_timeline(Forge *forge, const Pull *pull, Authors *authors, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) items = api_list(forge, &cause, "issues/%u/timeline", pull->number);
    FOR_EACH_ITEM(item, items) {
        bool is_push = text_equal(json_get_text(item, "event"), "head_ref_force_pushed");
        if (is_push)
            authors_add(authors, login_at(item, "actor"), HAND_PUSHED);
        if (is_push && is_head(pull, item, "commit_id"))
            authors_note_arrival(authors, json_get_text(item, "created_at"));
        if (text_equal(json_get_text(item, "event"), "copilot_work_started"))
            authors_add(authors, login_at(item, "actor"), HAND_ASKED);
    }
    return api_allow_absence(cause, error);
}

bool github_find_authors(Forge *forge, const Pull *pull, Authors *authors, GError **error)
{
    if (!read_timeline(forge, pull, authors, error))
        return false;
    g_autoptr(GTree) commits = read_commits(forge, pull, "", authors, error);
    return commits != NULL && read_pushes(forge, pull, commits, authors, error);
}

/* A page of Gitea's timeline does not tell whether there is another; without one it gives all. */
json_t *gitea_read_timeline(Forge *forge, const Pull *pull, GError **error)
{
    g_autoptr(json_t) items = api_get(forge, error, "issues/%u/timeline", pull->number);
    if (items != NULL && !json_is_array(items))
        return fail_null(error, GATE_ERROR_INPUT, "the timeline of #%u is not a list",
                         pull->number);
    return g_steal_pointer(&items);
}

bool gitea_find_authors(Forge *forge, const Pull *pull, Authors *authors, GError **error)
{
    g_autoptr(json_t) items = gitea_read_timeline(forge, pull, error);
    if (items == NULL)
        return false;
    FOR_EACH_ITEM(item, items) {
        if (text_equal(json_get_text(item, "type"), "pull_push"))
            authors_add(authors, login_at(item, "user"), HAND_PUSHED);
    }
    g_autoptr(GTree) commits =
        read_commits(forge, pull, "?files=false&verification=false", authors, error);
    return commits != NULL;
}
