#include <arpa/inet.h>
#include <criterion/criterion.h>

#include "gate/base/file.h"
#include "gate/base/scratch.h"
#include "gate/git/remote.h"
#include "gate/net/http.h"
#include "gate/net/url.h"

/* A loopback server that takes connections and never answers. */
static Fd listen_silently(char **url)
{
    g_setenv("no_proxy", "127.0.0.1", TRUE);
    Fd server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    cr_assert(bind(server, &address, size) == 0 && listen(server, 8) == 0);
    cr_assert(getsockname(server, &address, &size) == 0);
    *url = g_strdup_printf("http://me:word@127.0.0.1:%d/r", ntohs(address.sin_port));
    return server;
}

static int count_connections(Fd server)
{
    int count = 0;
    for (Fd client; (client = accept(server, NULL, NULL)) >= 0; count++)
        close(client);
    return count;
}

static int count_attempts(bool repeatable, unsigned seconds)
{
    g_autofree char *url = NULL;
    g_auto(Fd) server = listen_silently(&url);
    g_autoptr(json_t) body = json_object();
    const HttpRequest request = {"POST", url, .body = body, .repeatable = repeatable,
                                 .timeout_seconds = seconds};
    g_autoptr(GError) error = NULL;
    cr_assert_null(http_send(&request, &error));
    cr_assert(error_is(error, GATE_ERROR_NETWORK) && strstr(error->message, "word") == NULL);
    return count_connections(server);
}

Test(http, a_request_that_timed_out_is_repeated_only_if_that_is_harmless)
{
    for (int repeatable = 0; repeatable <= 1; repeatable++) {
        /* On a busy machine the time may be up before an attempt has connected. */
        int attempts = 0;
        for (unsigned seconds = 1; attempts <= repeatable && seconds <= 16; seconds *= 4)
            attempts = count_attempts(repeatable, seconds);
        cr_assert_eq(attempts, 1 + repeatable);
    }
}

Test(http, a_fetch_gives_up_on_a_silent_server)
{
    g_autofree char *url = NULL;
    g_auto(Fd) server = listen_silently(&url);
    g_autoptr(View) view = view_create_empty(NULL);
    const Remote remote = {url, "the server", .silence_seconds = 1};
    g_autoptr(GError) error = NULL;
    cr_assert_not(remote_fetch(view, &remote, STRINGS("+HEAD:refs/a"), DEPTH_FULL, &error));
    scratch_remove();
    cr_assert_str_eq(error->message, "cannot fetch from the server: it stopped answering");
}

Test(http, other_schemes_and_split_headers_are_refused)
{
    const HttpRequest requests[] = {
        {.url = "file:///dev/null"},
        {.url = "http://127.0.0.1:9/", .credential = "Authorization: a\r\nHost: b"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_null(http_send(&requests[i], &error));
        cr_assert(error_is(error, GATE_ERROR_INPUT));
    }
}

Test(http, an_origin_is_scheme_host_and_port)
{
    const char *own = "https://a.example/api";
    FOR_EACH_STRING(url,
                    STRINGS("https://A.example", "https://me@a.example?x", "https://a.example/@b"))
        cr_expect(url_same_origin(own, url), "%s", url);
    FOR_EACH_STRING(url, STRINGS("http://a.example/", "https://a.example:8443/", "a.example",
                                 "https://a.example.b.example/", "https://a.example@b.example/"))
        cr_expect_not(url_same_origin(own, url), "%s", url);
}
