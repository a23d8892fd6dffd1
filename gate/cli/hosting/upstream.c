#include "gate/cli/hosting/upstream.h"

#include "gate/net/url.h"

/* In a clone of a fork, the origin's base branch, and so its policy, would be the author's. */
static bool is_other_project(const Forge *forge, const char *page)
{
    g_autofree char *suffix = g_strconcat("/", forge->project, NULL);
    size_t start = strlen(page) - MIN(strlen(page), strlen(suffix));
    return strchr(forge->project, '/') != NULL && !login_equal(page + start, suffix);
}

/* libgit2 has no keys for SSH, so the same repository is asked over HTTPS. */
static char *choose_url(const Hosting *hosting, const Forge *forge)
{
    const char *known = hosting->repository_url;
    g_autofree char *page = repository_page_url(known);
    bool use_forge = forge != NULL && hosting->event.kind != EVENT_NONE &&
                     (known == NULL || (page != NULL && is_other_project(forge, page)));
    if (use_forge)
        return g_strdup_printf("%s/%s.git", forge->server_url, forge->project);
    return page != NULL && !url_is_http(known) ? g_strconcat(page, ".git", NULL) : g_strdup(known);
}

/* GITHUB_TOKEN is often set for other purposes; GATE_TOKEN is meant for this repository. */
static bool deserves_token(const Hosting *hosting, const Forge *forge, const char *url)
{
    if (event_variable("GATE_TOKEN") != NULL && forge == NULL)
        return true;
    if (event_variable("GATE_TOKEN") != NULL && hosting->event.name == NULL &&
        hosting_repo_is_url(hosting))
        return true;
    return url_same_origin(url, forge != NULL ? forge->server_url : forge_github.public_server);
}

Upstream upstream_of(Hosting *hosting)
{
    const Forge *forge = hosting_named_forge(hosting);
    char *url = choose_url(hosting, forge);
    if (url == NULL)
        return (Upstream){0};
    char *name = url_without_login(url);
    const Remote remote = {
        .url = url,
        .name = name,
        .user = (forge != NULL ? forge->kind : &forge_github)->git_user,
        .token = deserves_token(hosting, forge, url) ? hosting->token : NULL,
    };
    return (Upstream){remote, url, name};
}

void upstream_clear(Upstream *upstream)
{
    g_free(upstream->url);
    g_free(upstream->name);
}
