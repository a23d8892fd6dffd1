/* Gitea and Forgejo, where they differ from GitHub. */
#include "gate/base/formats/json_loop.h"
#include "gate/forge/api.h"
#include "gate/forge/github.h"
#include "gate/net/url.h"

/* Only an admin's token may ask about other people, but the owner is plain from the name. */
static bool find_access(Forge *forge, const Person *person, Access *access, GError **error)
{
    g_autofree char *owner = g_path_get_dirname(forge->project);
    if (!login_equal(owner, person->login))
        return github_find_access(forge, person, access, error);
    *access = ACCESS_ADMIN;
    return true;
}

static json_int_t find_team(Forge *forge, const char *organization, const char *name,
                            GError **error)
{
    g_autoptr(json_t) teams = api_list(forge, error, "/orgs/%s/teams", organization);
    FOR_EACH_ITEM(team, teams) {
        if (login_equal(json_get_text(team, "name"), name))
            return json_get_int(team, "id");
    }
    return 0;
}

static bool is_member(Forge *forge, const char *team, const Person *person, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(team, "/", 2);
    json_int_t id = g_strv_length(parts) == 2 ? find_team(forge, parts[0], parts[1], error) : 0;
    if (id == 0)
        return false;
    g_autofree char *login = url_escape(person->login);
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) member =
        api_get(forge, &cause, "/teams/%" JSON_INTEGER_FORMAT "/members/%s", id, login);
    return api_allow_absence(cause, error) && member != NULL;
}

const ForgeKind forge_gitea = {
    .name = "gitea",
    .title = "Gitea",
    .api_path = "/api/v1",
    .probe = "/version",
    .projects = "/repos/",
    .file_pages = "/src/commit/",
    .pull_refs = "refs/pull/",
    .credential = "Authorization: Bearer ",
    .page_size = "limit=50",
    .first_page = "&page=1",
    .git_user = "x-access-token",
    .token_needs = "write access, with the scopes `write:repository` and `write:issue`",
    .codeowners =
        STRINGS("CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS", ".forgejo/CODEOWNERS"),
    .codeowners_use_regex = true,
    .writers_edit_comments = true,
    .hosts_actions = true,
    .load_pull = github_load_pull,
    .read_file = github_read_file,
    .find_branch = github_find_branch,
    .list_comments = github_list_comments,
    .write_comment = github_write_comment,
    .post_status = github_post_status,
    .list_statuses = github_list_statuses,
    .list_reviews = gitea_list_reviews,
    .request_review = github_request_review,
    .find_authors = gitea_find_authors,
    .withdraw_dismissed = gitea_withdraw_dismissed,
    .find_access = find_access,
    .is_member = is_member,
};
