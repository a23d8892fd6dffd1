#include "gate/sandbox/network/proxy.h"

#include "gate/base/file.h"
#include "gate/base/text.h"
#include "gate/sandbox/network/request.h"
#include "gate/sandbox/network/stream.h"

enum { UPSTREAM_DEFAULT_PORT = 1080, REFUSALS_ANSWERED = 100 };

/* With a queue of downloads, npm asks for a refused tunnel again and again, without a pause or an
 * end. It gives up only if it gets no answer. */
static void refuse(const Proxy *proxy, int client, const char *status, const char *reason)
{
    if (++*proxy->refusals > REFUSALS_ANSWERED)
        return;
    g_autofree char *text =
        g_strdup_printf("HTTP/1.1 %s\r\nContent-Length: %zu\r\nConnection: close\r\n\r\n%s", status,
                        strlen(reason), reason);
    stream_write(client, text, strlen(text), proxy->stop);
}

static const char *first_variable(Strings names)
{
    FOR_EACH_STRING(name, names) {
        if (!text_empty(g_getenv(name)))
            return g_getenv(name);
    }
    return "";
}

static bool bypasses_upstream(const char *host)
{
    g_auto(GStrv) entries =
        g_strsplit_set(first_variable(STRINGS("no_proxy", "NO_PROXY")), ", ", -1);
    FOR_EACH_STRING(entry, entries) {
        g_autofree char *suffix = g_strconcat(".", entry + strspn(entry, "*."), NULL);
        if (text_equal(entry, "*") || text_equal(host, suffix + 1) ||
            g_str_has_suffix(host, suffix))
            return true;
    }
    return false;
}

/* The proxy that the caller's variables name for this request, or "". */
static const char *upstream_for(const ProxyRequest *request)
{
    if (bypasses_upstream(request->target.host))
        return "";
    return first_variable(request->tunnel ? STRINGS("https_proxy", "HTTPS_PROXY")
                                          : STRINGS("http_proxy", "HTTP_PROXY"));
}

static char *authorization_for(GUri *upstream)
{
    const char *user = g_uri_get_userinfo(upstream);
    if (user == NULL)
        return g_strdup("");
    g_autofree char *encoded = g_base64_encode((const guchar *)user, strlen(user));
    return g_strdup_printf("Proxy-Authorization: Basic %s\r\n", encoded);
}

static int send_head(const Proxy *proxy, const GArray *addresses, const char *head)
{
    g_auto(Fd) server = stream_connect(addresses, proxy->stop);
    bool sent = server >= 0 && stream_write(server, head, strlen(head), proxy->stop);
    return sent ? g_steal_fd(&server) : -1;
}

/* An upstream proxy takes further requests on the same connection, for any host. So the client is
 * joined to it only once a tunnel stands. */
static int await_tunnel(const Proxy *proxy, int upstream)
{
    g_auto(Fd) server = upstream;
    g_autoptr(GString) head = stream_read_head(server, REQUEST_HEAD_LIMIT, proxy->stop);
    const char *status = head != NULL ? strchr(head->str, ' ') : NULL;
    return status != NULL && g_str_has_prefix(status, " 200") ? g_steal_fd(&server) : -1;
}

static int open_upstream(const Proxy *proxy, const ProxyRequest *request, const char *setting)
{
    g_autofree char *url = g_strconcat(strstr(setting, "://") ? "" : "http://", setting, NULL);
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
    Endpoint upstream;
    if (uri == NULL || !text_equal(g_uri_get_scheme(uri), "http") ||
        !endpoint_parse(&upstream, g_uri_get_host(uri)))
        return -1;
    upstream.port = g_uri_get_port(uri) > 0 ? g_uri_get_port(uri) : UPSTREAM_DEFAULT_PORT;
    g_autoptr(GArray) addresses = stream_resolve(&upstream);
    g_autofree char *authorization = authorization_for(uri);
    g_autofree char *head = proxy_request_format(request, authorization);
    int server = send_head(proxy, addresses, head);
    return server >= 0 && request->tunnel ? await_tunnel(proxy, server) : server;
}

/* The addresses that were validated are the ones connected to, so a name cannot change in between.
 */
static int open_server(const Proxy *proxy, const ProxyRequest *request, const GArray *addresses)
{
    const char *upstream = upstream_for(request);
    if (!text_empty(upstream))
        return open_upstream(proxy, request, upstream);
    g_autofree char *head = request->tunnel ? g_strdup("") : proxy_request_format(request, NULL);
    return send_head(proxy, addresses, head);
}

/* Drops the addresses that may not be reached. False if that is all of them. */
static bool keep_admitted(Strings network, GArray *addresses)
{
    bool resolved = addresses->len > 0;
    for (unsigned i = addresses->len; i-- > 0;) {
        if (!network_admits(network, &g_array_index(addresses, Address, i)))
            g_array_remove_index(addresses, i);
    }
    return !resolved || addresses->len > 0;
}

static void join(const Proxy *proxy, int client, const ProxyRequest *request,
                 const GArray *addresses, const char *target)
{
    static const char established[] = "HTTP/1.1 200 Connection established\r\n\r\n";
    g_auto(Fd) server = open_server(proxy, request, addresses);
    proxy->note_answer(proxy->data, target, server >= 0);
    if (server < 0)
        refuse(proxy, client, "502 Bad Gateway", "gate: the host could not be reached\n");
    else if (!request->tunnel ||
             stream_write(client, established, strlen(established), proxy->stop))
        stream_relay(client, server, proxy->stop);
}

void proxy_serve(const Proxy *proxy, int client)
{
    g_autoptr(GString) head = stream_read_head(client, REQUEST_HEAD_LIMIT, proxy->stop);
    g_autoptr(ProxyRequest) request =
        head != NULL ? proxy_request_parse(&(Blob){"request", head->str, head->len}) : NULL;
    if (request == NULL) {
        refuse(proxy, client, "400 Bad Request", "gate: this is not a request for a proxy\n");
        return;
    }
    /* A name that is not listed is not even looked up: the question could carry data out. */
    bool listed = network_lists(proxy->network, &request->target);
    g_autoptr(GArray) addresses = listed ? stream_resolve(&request->target) : NULL;
    bool allowed = listed && keep_admitted(proxy->network, addresses);
    g_autofree char *target = endpoint_format(&request->target);
    proxy->note(proxy->data, target, allowed);
    if (allowed)
        join(proxy, client, request, addresses, target);
    else if (listed)
        refuse(proxy, client, "403 Private Address",
               "gate: the host has a private address, which `network` must list as well\n");
    else
        refuse(proxy, client, "403 Host Not Listed", "gate: `network` does not list this host\n");
}
