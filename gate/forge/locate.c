#include "gate/forge/locate.h"

#include "gate/base/regex.h"
#include "gate/net/http.h"
#include "gate/net/url.h"

enum { PROBE_SECONDS = 10 };

static char *trim_end(char *text, const char *suffix)
{
    while (text != NULL && g_str_has_suffix(text, suffix))
        text[strlen(text) - strlen(suffix)] = '\0';
    return text;
}

char *repository_page_url(const char *repository_url)
{
    if (repository_url == NULL)
        return NULL;
    const GRegex *ssh = REGEX("^(?|ssh://(?:[^@/]+@)?([^:/]+)(?::\\d+)?/|[^@/]+@([^:/]+):/?)");
    char *page = NULL;
    if (url_is_http(repository_url))
        page = url_without_login(repository_url);
    else if (regex_finds(ssh, repository_url))
        page = regex_replace(ssh, repository_url, "https://\\1/");
    return trim_end(trim_end(page, "/"), ".git");
}

static bool is_below(const char *url, const char *root)
{
    return url != NULL && root != NULL && g_str_has_prefix(url, root) && url[strlen(root)] == '/';
}

/* The server may live below a path, unless its projects are nested and the two cannot be told. */
static char *server_of_page(const ForgeKind *kind, const char *page)
{
    g_autofree char *origin = url_origin(page);
    g_autofree char *owner = g_path_get_dirname(page);
    g_autofree char *root = g_path_get_dirname(owner);
    bool below_path = !kind->nested_projects && strlen(root) > strlen(origin);
    return below_path ? g_steal_pointer(&root) : g_steal_pointer(&origin);
}

static char *server_of_api(const ForgeKind *kind, const char *api_url)
{
    if (g_str_has_suffix(api_url, kind->api_path))
        return trim_end(g_strdup(api_url), kind->api_path);
    GString *server = g_string_new(api_url);
    g_string_replace(server, "://api.", "://", 1);
    return g_string_free(server, FALSE);
}

static char *api_of_server(const ForgeKind *kind, const char *server)
{
    if (text_equal(server, kind->public_server))
        return g_strdup(kind->public_api);
    if (kind == &forge_github && g_str_has_suffix(server, ".ghe.com"))
        return g_strconcat("https://api.", server + strlen("https://"), NULL);
    return g_strconcat(server, kind->api_path, NULL);
}

static const ForgeKind *kind_by_name_of_url(const char *api_url, const char *page)
{
    for (const ForgeKind *const *kind = forge_kinds; *kind != NULL; kind++) {
        if (api_url != NULL ? g_str_has_suffix(api_url, (*kind)->api_path)
                            : is_below(page, (*kind)->public_server))
            return *kind;
    }
    /* The others always have a version in the path of their API. */
    g_autofree char *origin = url_origin(page);
    bool is_tenant = origin != NULL && g_str_has_suffix(origin, ".ghe.com");
    return api_url != NULL || is_tenant ? &forge_github : NULL;
}

/* A server that wants a login for everything still refuses in JSON where its API is. */
static bool answers_as(const ForgeKind *kind, const char *page, GError **error)
{
    g_autofree char *server = server_of_page(kind, page);
    g_autofree char *url = g_strconcat(server, kind->api_path, kind->probe, NULL);
    const HttpRequest request = {.url = url, .timeout_seconds = PROBE_SECONDS, .size_limit = MIB};
    g_autoptr(HttpResponse) response = http_send(&request, error);
    if (response == NULL)
        return false;
    g_autoptr(json_t) answer = json_parse(response->body, NULL);
    return answer != NULL &&
           (http_is_success(response->status) || response->status == HTTP_UNAUTHORIZED ||
            response->status == HTTP_FORBIDDEN);
}

static const ForgeKind *kind_by_asking(const char *page, GError **error)
{
    g_autoptr(GError) cause = NULL;
    for (const ForgeKind *const *kind = forge_kinds; *kind != NULL && cause == NULL; kind++) {
        if (answers_as(*kind, page, &cause))
            return *kind;
    }
    if (cause != NULL)
        g_propagate_prefixed_error(error, g_steal_pointer(&cause), "cannot reach the forge: ");
    else
        fail(error, GATE_ERROR_NOT_FOUND,
             "cannot tell which forge %s is on; give --forge and --api-url", page);
    return NULL;
}

static const ForgeKind *choose_kind(const char *name, const char *api_url, const char *page,
                                    GError **error)
{
    if (name != NULL)
        return forge_kind_find(name, error);
    if (api_url == NULL && page == NULL)
        return fail_null(
            error, GATE_ERROR_NOT_FOUND,
            "no forge is known here; give --forge, --api-url and --project, or --repo URL");
    return kind_by_name_of_url(api_url, page) ?: kind_by_asking(page, error);
}

static bool find_server(Forge *forge, const char *page, GError **error)
{
    const ForgeKind *kind = forge->kind;
    if (forge->api_url != NULL && !url_is_http(forge->api_url))
        return fail(error, GATE_ERROR_INPUT, "--api-url %s: expected an https or http URL",
                    forge->api_url);
    if (forge->server_url == NULL && forge->api_url != NULL)
        forge->server_url = server_of_api(kind, forge->api_url);
    if (forge->server_url == NULL)
        forge->server_url =
            page != NULL ? server_of_page(kind, page) : g_strdup(kind->public_server);
    if (forge->server_url == NULL)
        return fail(error, GATE_ERROR_NOT_FOUND, "give the URL of %s: --api-url https://HOST%s",
                    kind->title, kind->api_path);
    if (forge->api_url == NULL)
        forge->api_url = api_of_server(kind, forge->server_url);
    return true;
}

static bool find_project(Forge *forge, const char *page, GError **error)
{
    if (forge->project == NULL && is_below(page, forge->server_url))
        forge->project = g_strdup(page + strlen(forge->server_url) + 1);
    if (forge->project == NULL)
        return fail(error, GATE_ERROR_NOT_FOUND, "which project on %s? Give --project OWNER/NAME",
                    forge->server_url);
    const GRegex *form = forge->kind->nested_projects ? REGEX("^[\\w.-]+(/[\\w.-]+)*\\z")
                                                      : REGEX("^[\\w.-]+/[\\w.-]+\\z");
    return regex_finds(form, forge->project) ||
           fail(error, GATE_ERROR_INPUT, "`%s` is not a project; give --project OWNER/NAME",
                forge->project);
}

static char *root_of(const char *url)
{
    return url != NULL ? trim_end(url_without_login(url), "/") : NULL;
}

Forge *forge_open(const ForgeLocation *location, const char *token, GError **error)
{
    g_autofree char *page = repository_page_url(location->repository_url);
    g_autoptr(Forge) forge = g_new0(Forge, 1);
    forge->api_url = root_of(location->api_url);
    forge->server_url = root_of(location->server_url);
    forge->project = g_strdup(location->project);
    forge->token = g_strdup(token);
    forge->kind = choose_kind(location->kind, forge->api_url, page, error);
    if (forge->kind == NULL || !find_server(forge, page, error) ||
        !find_project(forge, page, error))
        return NULL;
    return g_steal_pointer(&forge);
}
